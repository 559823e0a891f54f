import { decodeHTML } from "entities/decode";
import { limits } from "../../platform/limits.ts";

const UNSEEN = "script, style, template, svg, iframe, noscript";
const BLOCKS = `title, h1, h2, h3, h4, h5, h6, p, div, pre, blockquote, li, dt, dd, tr, hr, header, footer, nav, main,
  section, article, aside, figure, summary`;
const MARKUP = { html: true };

/** A page's text, with its links' addresses. By a streaming parser, since one that builds a tree can be made to take minutes. */
export async function textOfHtml(html: string, base: string): Promise<string> {
  // A short link can resolve to a long address.
  let roomForLinks = limits.pageBytes;
  const marked = new HTMLRewriter()
    .on(UNSEEN, { element: (element) => void element.remove() })
    .on(BLOCKS, { element: (element) => void element.before("<br>", MARKUP).after("<br>", MARKUP) })
    .on("th, td", { element: (element) => void element.before(" | ") })
    .on("a[href]", {
      element(element) {
        const url = roomForLinks > 0 ? URL.parse(decodeHTML(element.getAttribute("href") ?? ""), base) : null;
        roomForLinks -= url?.href.length ?? 0;
        if (url?.protocol.startsWith("http")) element.append(` [${url.href}]`);
      },
    })
    .transform(new Response(html));

  const parts: string[] = [];
  let isPreformatted = false;
  const add = (part: string): void => {
    const startsLine = (parts.at(-1) ?? "\n") === "\n";
    const kept = startsLine && !isPreformatted ? part.trimStart() : part;
    if (kept !== "") parts.push(kept);
  };
  await new HTMLRewriter()
    .on("br", { element: () => add("\n") })
    .on("pre", {
      text() {
        isPreformatted = true;
      },
    })
    .onDocument({
      text({ text }) {
        add(isPreformatted ? text : text.replace(/\s+/g, " "));
        isPreformatted = false;
      },
    })
    .transform(new Response(await marked.text()))
    .text();
  return decodeHTML(parts.join("")).trim();
}
