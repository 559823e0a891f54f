import { z } from "zod";

const Completion = z.looseObject({
  choices: z.tuple([
    z.looseObject({
      message: z.looseObject({ tool_calls: z.array(z.looseObject({})).nullish() }),
      finish_reason: z.string().nullish(),
    }),
  ]),
});

/** Some servers ignore `stream`. This gives their whole chat completion as a stream of one event, if it is one. */
export async function asOneEvent(response: Response): Promise<Response | undefined> {
  const { data } = Completion.safeParse(await response.json().catch(() => undefined));
  if (data === undefined) return undefined;
  const [{ message, finish_reason }] = data.choices;
  const delta = { ...message, tool_calls: message.tool_calls?.map((call, index) => ({ ...call, index })) };
  const chunk = { ...data, choices: [{ index: 0, delta, finish_reason: finish_reason ?? "stop" }] };
  return new Response(`data: ${JSON.stringify(chunk)}\n\n`, { headers: { "content-type": "text/event-stream" } });
}
