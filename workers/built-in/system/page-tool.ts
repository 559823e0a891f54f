import { MIMEType } from "node:util";
import { z } from "@hono/zod-openapi";
import { inMebibytes, mediaType, readBytes } from "../../platform/body.ts";
import { ApiError } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";
import { outboundFetch } from "../../platform/outbound.ts";
import { product } from "../../platform/product.ts";
import { guardUrl } from "../../platform/url-guard.ts";
import { defineSystemTool, type SystemCall } from "./define.ts";

const REDIRECTS = [301, 302, 303, 307, 308];
const TEXT = /^text\/|^application\/(?:[\w.-]+\+)?(?:json|xml|yaml|javascript)$/;
const HTML = ["text/html", "application/xhtml+xml"];
const HEADERS = {
  accept: "text/markdown, text/html, text/plain, */*;q=0.5",
  "user-agent": `${product.title}/${product.version}`,
};

export const pageTool = defineSystemTool({
  name: "fetch_page",
  description: "Fetch a public web page as text. Its scripts do not run, and you are not signed in.",
  input: z.strictObject({ url: z.string().trim().max(4096) }),
  async run(call, { url }) {
    const timeOut = AbortSignal.timeout(limits.pageSeconds * 1000);
    try {
      return await fetchPage({ ...call, signal: AbortSignal.any([call.signal, timeOut]) }, url);
    } catch (error) {
      if (error instanceof ApiError) throw error;
      throw refusal(
        timeOut.aborted ? `The page took longer than ${limits.pageSeconds} s.` : "The page cannot be reached.",
      );
    }
  },
});

async function fetchPage(
  { env, access, signal }: SystemCall,
  first: string,
): Promise<{ url: string; status: number; text: string }> {
  let address = first;
  for (let redirects = 0; redirects <= limits.pageRedirects; redirects++) {
    const subject = redirects ? "The address that it redirects to" : "url";
    const refuse = (problem: string): Error => new ApiError(400, "refused_address", `${subject} ${problem}`);
    const { allowPrivate } = guardUrl(env, access.member.inOperatorOrganization, address, refuse);
    const url = new URL(address);
    const response = await outboundFetch(env, { url: url.href, allowPrivate }, { headers: HEADERS, signal });
    const location = REDIRECTS.includes(response.status) ? response.headers.get("location") : null;
    if (location === null) return { url: url.href, status: response.status, text: await textOf(response, url) };
    await response.body?.cancel();
    address = URL.parse(location, url.href)?.href ?? "";
  }
  throw refusal(`The page redirects more than ${limits.pageRedirects} times.`);
}

async function textOf(response: Response, url: URL): Promise<string> {
  const type = mediaType(response) || "text/plain";
  if (!TEXT.test(type)) {
    await response.body?.cancel();
    throw refusal(`The page is of type ${JSON.stringify(type.slice(0, 100))}, which is not text.`);
  }
  const bytes = await readBytes(response, limits.pageBytes, limits.pageBytes);
  if (bytes === undefined) throw refusal(`The page is larger than ${inMebibytes(limits.pageBytes)}.`);
  const text = decoderFor(response).decode(bytes);
  if (!HTML.includes(type)) return text;
  const { textOfHtml } = await import("./html-text.ts");
  return textOfHtml(text, url.href).catch(() => Promise.reject(refusal("The page's HTML cannot be read.")));
}

function decoderFor({ headers }: Response): TextDecoder {
  try {
    return new TextDecoder(new MIMEType(headers.get("content-type") ?? "").params.get("charset") ?? "utf-8");
  } catch {
    return new TextDecoder();
  }
}

function refusal(message: string): ApiError {
  return new ApiError(400, "page_failed", message);
}
