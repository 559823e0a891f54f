import { build, buildPackage } from "./launcher/build.ts";
import { report } from "./launcher/errors.ts";

try {
  await (process.argv.includes("--package") ? buildPackage() : build());
} catch (error) {
  report(error);
  process.exitCode = 1;
}
