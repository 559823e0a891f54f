// Python installs, against an index whose versions the test controls.
import { expect, test } from "vitest";
import { startPythonIndex } from "./fixtures/python-index.ts";
import { forThisFile, patchbayForThisFile } from "./support/setup.ts";
import { addWorking, gitRepository, registerRepository, wipeRunner } from "./support/stdio.ts";

const index = await forThisFile(startPythonIndex());
const patchbay = await patchbayForThisFile({ UV_DEFAULT_INDEX: index.url });

/** Its one tool answers with the version of `part`, or that there is none. */
const SERVER = `
import json, sys
try:
    from part import VERSION
except ImportError:
    VERSION = "none"

RESULTS = {
    "initialize": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": {"name": "py", "version": "1"}},
    "tools/list": {"tools": [{"name": "version", "inputSchema": {"type": "object"}}]},
    "tools/call": {"content": [{"type": "text", "text": VERSION}]},
}

def main():
    for message in map(json.loads, sys.stdin):
        if "id" in message:
            print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": RESULTS.get(message["method"], {})}))

if __name__ == "__main__":
    main()
`;

const publishPart = (version: string) => index.publish({ name: "part", version, source: `VERSION = "${version}"` });

test("each kind of Python server has its own environment, which a wiped runner rebuilds at the same versions", async () => {
  for (const version of ["1.0", "2.0"]) publishPart(version);
  index.publish({ name: "tool", version: "1.0", source: SERVER, requires: "part" });
  const { folder } = gitRepository({
    "beside/server.py": SERVER,
    "beside/requirements.txt": "part",
    "pins/older.txt": "part<2",
    "project/server.py": SERVER,
    "project/pyproject.toml":
      '[project]\nname = "project"\nversion = "1"\nrequires-python = ">=3.9"\ndependencies = ["part"]',
  });
  const repoId = await registerRepository(patchbay, folder);
  const from = (entryPath: string) => ({ source: { kind: "repo", repoId, entryPath } });
  const servers = await Promise.all(
    [
      { command: "uvx", args: ["tool"] },
      from("beside/server.py"),
      from("project/server.py"),
      { ...from("beside/server.py"), python: { requirementsPath: "pins/older.txt" } },
      { ...from("beside/server.py"), command: "python3" },
    ].map((fields) => addWorking(patchbay, fields)),
  );
  const versions = () => Promise.all(servers.map((server) => server.call("version")));
  expect(await versions()).toEqual(["2.0", "2.0", "2.0", "1.0", "none"]);

  for (const version of ["1.5", "3.0"]) publishPart(version);
  await wipeRunner(patchbay);
  expect(await versions()).toEqual(["2.0", "2.0", "2.0", "1.0", "none"]);
  await patchbay.api("POST", `${servers[1].path}/reinstall`);
  expect(await versions()).toEqual(["2.0", "3.0", "2.0", "1.0", "none"]);
}, 180_000);
