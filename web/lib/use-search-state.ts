import {
  type RegisteredRouter,
  type RouteById,
  type RouteIds,
  useNavigate,
  useRouter,
  useSearch,
} from "@tanstack/react-router";

type Tree = RegisteredRouter["routeTree"];

export type SearchOf<Id extends RouteIds<Tree>> = RouteById<Tree, Id>["types"]["fullSearchSchema"];

/** A route's search parameters, and a way to change some that neither scrolls nor adds to the history. */
export function useSearchState<Id extends RouteIds<Tree>>(from: Id): [SearchOf<Id>, (change: SearchOf<Id>) => void] {
  // The router's types cannot follow a route that is a type parameter, so one route stands in for any.
  const route = { from: from as "/reference" };
  const navigate = useNavigate(route);
  const router = useRouter();
  function change(changed: object): void {
    // A dialog closes after its act, which may have left the page, and must not lead back to it.
    if (!router.matchRoutes(router.latestLocation).some(({ routeId }) => routeId === from)) return;
    void navigate({ search: (old) => ({ ...old, ...changed }), replace: true, resetScroll: false });
  }
  return [useSearch(route) as SearchOf<Id>, change];
}
