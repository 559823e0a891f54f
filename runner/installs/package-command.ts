import { parseArgs } from "node:util";

type Written = { command: string; args: string[] };

/** An `npx` or `uvx` command, taken apart so that its packages can be installed before any credential is about. */
export type PackageCommand = {
  tool: "npx" | "uvx";
  packages: string[];
  /** Null where npm's rule decides: the first package's only program, or the one that has its name. */
  program: string | null;
  python: string | null;
  /** How many arguments were the tool's own. The rest are the server's. */
  argsTaken: number;
};

const flag = { type: "boolean" } as const;
const values = { type: "string", multiple: true } as const;
const OPTIONS = {
  npx: {
    yes: { ...flag, short: "y" },
    quiet: { ...flag, short: "q" },
    silent: flag,
    package: { ...values, short: "p" },
  },
  uvx: { quiet: { ...flag, short: "q" }, refresh: flag, from: values, with: values, python: { ...values, short: "p" } },
};
/** A folder may change at any time, so it is run as it is. */
const LOCAL = /^(?:[./~-]|file:|$)/;

/** Windows clients cannot start `npx` but through `cmd /c`, which means nothing here. */
export function withoutCmd({ command, args }: Written): Written {
  const [first, ...line] = args;
  const [inner, ...rest] =
    line.length === 1 ? (line[0]?.match(/"[^"]*"|\S+/g) ?? []).map((word) => word.replaceAll('"', "")) : line;
  const isWrapped = /^cmd(?:\.exe)?$/i.test(command) && first?.toLowerCase() === "/c" && inner !== undefined;
  const plain = isWrapped ? { command: inner, args: rest } : { command, args };
  return { ...plain, command: plain.command.replace(/^(npx|uvx)\.(?:cmd|exe)$/i, "$1") };
}

/** Undefined for any other command, and for options that are not known here: those are run as they are written. */
export function readPackageCommand(written: Written): PackageCommand | undefined {
  const { command: tool, args } = withoutCmd(written);
  if (tool !== "npx" && tool !== "uvx") return undefined;
  const { tokens } = parseArgs({ args, options: OPTIONS[tool], strict: false, tokens: true });
  const named = tokens.find((token) => token.kind === "positional");
  const options = tokens.filter((token) => token.kind === "option").filter(({ index }) => index < (named?.index ?? 0));
  if (named === undefined || options.some(({ name }) => !Object.hasOwn(OPTIONS[tool], name))) return undefined;
  const given = (option: string): string[] => options.flatMap(({ name, value }) => (name === option && value) || []);

  const chosen = given(tool === "npx" ? "package" : "from");
  const spec = tool === "uvx" ? named.value.replace(/@latest$/, "").replace(/@(?=\d)/, "==") : named.value;
  const packages = [...(chosen.length > 0 ? chosen : [spec]), ...given("with")];
  const ownName = tool === "uvx" ? /^[\w.-]+(?=$|[[=<>~!])/.exec(spec)?.[0] : null;
  const program = chosen.length > 0 ? named.value : ownName;
  if (program === undefined || program?.includes("/") || packages.some((each) => LOCAL.test(each))) return undefined;
  return { tool, packages, program, python: given("python").at(-1) ?? null, argsTaken: named.index + 1 };
}
