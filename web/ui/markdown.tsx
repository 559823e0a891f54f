import { Image } from "lucide-react";
import { type ComponentProps, memo, type ReactNode } from "react";
import renderMarkdown, { type Components, type ExtraProps } from "react-markdown";
import remarkGfm from "remark-gfm";
import { CodeBlock } from "./code-block.tsx";

type Element = NonNullable<ExtraProps["node"]>;
type Tree = { type: string; value?: string; children?: Tree[] };

/** Parsing or laying out more would freeze the page, so such a text is shown as it is. */
const MOST = { characters: 100_000, depth: 40, effort: 2500 ** 2 };
const FOLLOWABLE = /^(?:https?:\/\/|mailto:)/i;

function textOf({ value = "", children = [] }: Tree): string {
  return value + children.map(textOf).join("");
}

/** The parser's time grows with the square of the marks that it may have to pair, which a blank line ends. */
function effortOf(text: string): number {
  return text.split(/\n\r?\n/).reduce((sum, block) => sum + (block.match(/[*_~`[\]>]/g)?.length ?? 0) ** 2, 0);
}

function refuseDeep({ children = [] }: Tree, depth: number): void {
  if (depth > MOST.depth) throw new RangeError("The Markdown is nested too deeply.");
  for (const child of children) refuseDeep(child, depth + 1);
}

function SafeLink({ href = "", children }: ComponentProps<"a">): ReactNode {
  if (!FOLLOWABLE.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer" className="link">
      {children}
    </a>
  );
}

function Fenced({ node }: ExtraProps): ReactNode {
  const code = node?.children[0] as Element;
  const language = /language-(\S+)/.exec(String(code.properties.className))?.[1];
  return <CodeBlock title={language ?? "Code"} text={textOf(code).replace(/\n$/, "")} json={language === "json"} />;
}

/** A model's headings are no part of the page's outline. */
function heading(className: string): (props: { children?: ReactNode }) => ReactNode {
  return ({ children }) => <p className={`pt-1 font-semibold first:pt-0 ${className}`}>{children}</p>;
}

const components: Components = {
  a: SafeLink,
  // Loading an image would send whatever the model has put in its address.
  img: ({ src, alt }) => (
    <SafeLink href={src}>
      <Image className="mr-1 mb-0.5 inline size-3.5" />
      {alt || "Image"}
    </SafeLink>
  ),
  pre: Fenced,
  input: ({ checked }) => <input type="checkbox" disabled checked={checked} aria-label="Done" className="mr-1" />,
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div tabIndex={0} className="overflow-x-auto rounded-lg border">
      <table>{children}</table>
    </div>
  ),
  h1: heading("text-lg"),
  h2: heading("text-base"),
  h3: heading(""),
  h4: heading(""),
  h5: heading(""),
  h6: heading(""),
};

const remarkPlugins = [remarkGfm, () => (tree: Tree) => refuseDeep(tree, 0)];

function render(text: string): ReactNode {
  const plain = <CodeBlock title="Text" text={text} />;
  if (text.length > MOST.characters || effortOf(text) > MOST.effort) return plain;
  try {
    return renderMarkdown({ children: text, components, remarkPlugins });
  } catch {
    return plain;
  }
}

/** For what a model wrote. HTML stays text, nothing is loaded, and a link leads only to the web or to mail. */
export const Markdown = memo(({ text }: { text: string }): ReactNode => <div className="markdown">{render(text)}</div>);
