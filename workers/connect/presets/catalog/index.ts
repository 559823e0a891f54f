import type { Definition } from "../definition.ts";
import { BUSINESS } from "./business.ts";
import { DATABASES } from "./databases.ts";
import { DEVELOPMENT } from "./development.ts";
import { DOCUMENTATION } from "./documentation.ts";
import { GOOGLE } from "./google.ts";
import { HOSTED_DATABASES } from "./hosted-databases.ts";
import { UTILITIES } from "./utilities.ts";
import { WORK } from "./work.ts";

export const CATALOG: Definition[] = [
  WORK,
  GOOGLE,
  DEVELOPMENT,
  DATABASES,
  HOSTED_DATABASES,
  BUSINESS,
  DOCUMENTATION,
  UTILITIES,
].flat();
