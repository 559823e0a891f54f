// `npm run deploy`
import { report } from "../launcher/errors.ts";
import { deploy } from "./deploy.ts";
import { readOptions, USAGE } from "./options.ts";

try {
  const options = readOptions(process.argv.slice(2));
  if (options.help) console.log(USAGE);
  else await deploy(options);
} catch (error) {
  report(error);
  process.exitCode = 1;
}
