import { type RegisteredRouter, type RouteById, type RouteIds, useNavigate, useSearch } from "@tanstack/react-router";

type Tree = RegisteredRouter["routeTree"];

export type SearchOf<Id extends RouteIds<Tree>> = RouteById<Tree, Id>["types"]["fullSearchSchema"];

/** A route's search parameters, and a way to change some that neither scrolls nor adds to the history. */
export function useSearchState<Id extends RouteIds<Tree>>(from: Id): [SearchOf<Id>, (change: SearchOf<Id>) => void] {
  // The router's types cannot follow a route that is a type parameter, so one route stands in for any.
  const route = { from: from as "/reference" };
  const navigate = useNavigate(route);
  const change = (changed: object): void =>
    void navigate({ search: (old) => ({ ...old, ...changed }), replace: true, resetScroll: false });
  return [useSearch(route) as SearchOf<Id>, change];
}
