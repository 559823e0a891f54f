import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../tests/support/fuzz.ts";
import { readPackageCommand } from "./package-command.ts";

function read(line: string) {
  const [command, ...args] = line.split(" ");
  return readPackageCommand({ command, args });
}

test.each([
  ["npx -y @scope/server@1.2.3 --stdio -p 80", ["@scope/server@1.2.3"], null, 2],
  ["npx server", ["server"], null, 1],
  ["npx --yes --quiet -- server /data", ["server"], null, 4],
  ["npx -p one --package=two run-it now", ["one", "two"], "run-it", 4],
  ["npx.cmd -y github:team/server", ["github:team/server"], null, 2],
  ["cmd /c npx -y server flag", ["server"], null, 2],
  ["uvx server", ["server"], "server", 1],
  ["uvx server@1.2 --verbose", ["server==1.2"], "server", 1],
  ["uvx server@latest", ["server"], "server", 1],
  ["uvx server[extra]>=2", ["server[extra]>=2"], "server", 1],
  [
    "uvx --from git+https://git.example.com/a@v1 --with six run-it x",
    ["git+https://git.example.com/a@v1", "six"],
    "run-it",
    5,
  ],
])("%s is installed beforehand", (line, packages, program, argsTaken) => {
  expect(read(line)).toMatchObject({ packages, program, argsTaken });
});

test("uvx keeps its choice of Python", () => {
  expect(read("uvx -p 3.12 server")).toMatchObject({ python: "3.12", packages: ["server"] });
});

test.each([
  "node server.js",
  "npx",
  "npx -y",
  "npx --registry https://registry.example.com server",
  "npx -y ./local",
  "npx -p tool ../../bin/other",
  "uvx --from /srv/project run-it",
  "uvx git+https://git.example.com/a",
  "uvx --constructor server",
])("%s is run as it is written", (line) => {
  expect(read(line)).toBeUndefined();
});

test("any command is run as it is written, or has packages of a registry, and the server's arguments change nothing", () => {
  const words = fc.array(
    fc.constantFrom(..."-y -q -yq -p --package --package= --from --with -- - a a@1 ./a --other".split(" "), ""),
    { maxLength: 5 },
  );
  const property = fc.property(fc.constantFrom("npx", "uvx"), words, words, (command, args, others) => {
    const found = readPackageCommand({ command, args });
    if (found === undefined) return;
    for (const name of found.packages) expect(name).toMatch(/^a/);
    expect(readPackageCommand({ command, args: [...args.slice(0, found.argsTaken), ...others] })).toEqual(found);
  });
  fc.assert(property, seeded(1000));
});
