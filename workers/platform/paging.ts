/** Part of a list. Without `nextCursor` it is the last. */
export type Page<Item> = { page: Item[]; nextCursor?: string };

/** For a query that asked for `limit + 1` rows. The extra one only shows that there is a next page. */
export function cutPage<Row>(rows: Row[], limit: number, cursorAfter: (last: Row) => string): Page<Row> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { page: rows.slice(0, limit), nextCursor: last && cursorAfter(last) };
}
