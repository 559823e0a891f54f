import { runUntilStopped } from "../cli/launcher/lifetime.ts";
import { startDemo } from "./demo.ts";
import { guide } from "./guide.ts";

/** One above the usual port, so that the demo runs beside `npm start`. */
const DEFAULT_PORT = "8788";

await runUntilStopped(async (cleanUp, stopping) => {
  console.log(guide(await startDemo(process.env.PORT || DEFAULT_PORT, cleanUp, stopping)));
});
