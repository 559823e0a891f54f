import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { useIsAdmin } from "../organization/roles.tsx";
import { buttonClass } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { useProviders } from "./queries.ts";

/** Whether it is known that no provider is set up, or that the one that is named is not. */
export function useLacksProvider(name?: string): boolean {
  return useProviders().data?.some((each) => each.isSetUp && each.name === (name ?? each.name)) === false;
}

/** Says how to add a provider while none is set up, or while the one that is named is not. Otherwise shows nothing. */
export function NoProvider({ name }: { name?: string }): ReactNode {
  const ready = useProviders().data?.filter(({ isSetUp }) => isSetUp) ?? [];
  const params = useOrganizationParams();
  const isAdmin = useIsAdmin();
  if (!useLacksProvider(name)) return null;

  const needs = "an API key from Anthropic or OpenAI, or the URL of a server such as Ollama";
  const action = (
    <Link
      to="/o/$organizationId/settings/models"
      params={params}
      search={{ dialog: "provider", name: ready.length > 0 ? name : undefined }}
      className={buttonClass()}
    >
      {ready.length > 0 ? "Set it up" : "Add a provider"}
    </Link>
  );
  return (
    <Notice
      tone="warn"
      title={ready.length > 0 ? `The provider ${name} is not set up` : "No model provider is set up"}
      action={isAdmin && action}
    >
      {ready.length > 0
        ? `An admin can set it up under Settings > Models. Or change the provider to ${ready.map((provider) => provider.name).join(" or ")}.`
        : `Agents need one to run. ${isAdmin ? "Add" : "Ask an admin to add"} it under Settings > Models, with ${needs}.`}
    </Notice>
  );
}
