import { type UseInfiniteQueryResult, useInfiniteQuery } from "@tanstack/react-query";
import { type Answer, type Success, unwrap } from "./client.ts";

type PageAnswer = Answer & { headers: Headers };
type ItemOf<Given> = Success<Given> extends (infer Item)[] ? Item : never;

/** One page, and the cursor of the next. */
export async function readPage<Given extends PageAnswer>(
  answer: Promise<Given>,
): Promise<{ items: ItemOf<Given>[]; cursor: string | undefined }> {
  const items = (await unwrap(answer)) as ItemOf<Given>[];
  const next = /^<([^>]+)>/.exec((await answer).headers.get("link") ?? "")?.[1];
  return { items, cursor: (next && new URL(next).searchParams.get("cursor")) || undefined };
}

/** A list that the API pages with a `Link` header, as one array that grows with `fetchNextPage`. */
export function usePages<Given extends PageAnswer>(
  queryKey: unknown[],
  request: (cursor: string | undefined) => Promise<Given>,
  refetchInterval: number | false = false,
): UseInfiniteQueryResult<ItemOf<Given>[]> {
  return useInfiniteQuery({
    queryKey,
    refetchInterval,
    initialPageParam: undefined as string | undefined,
    queryFn: ({ pageParam }) => readPage(request(pageParam)),
    getNextPageParam: ({ cursor }) => cursor,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
  });
}
