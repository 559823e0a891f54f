import type { ErrorComponentProps } from "@tanstack/react-router";
import { CircleExclamationPoint, Compass } from "lucide-react";
import type { ReactNode } from "react";
import { SuspendedPage } from "../accounts/suspended-page.tsx";
import { hasCode, hasStatus } from "../api/errors.ts";
import { Button, buttonClass, Spinner } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { useDocumentTitle } from "../ui/page.tsx";

function Centered({ title, children }: { title: string; children: ReactNode }): ReactNode {
  useDocumentTitle(title);
  return <div className="mx-auto max-w-xl px-4 pt-[16vh]">{children}</div>;
}

export function RoutePending(): ReactNode {
  return (
    <div role="status" aria-label="Opening the page" className="grid h-[60vh] place-items-center text-muted">
      <Spinner />
    </div>
  );
}

export function NotFoundPage(): ReactNode {
  return (
    <Centered title="Page not found">
      <EmptyState
        icon={Compass}
        title="Page not found"
        action={
          <a href="/" className={buttonClass()}>
            Go to the dashboard
          </a>
        }
      >
        Nothing is at this address, or it belongs to an organization that you are not a member of.
      </EmptyState>
    </Centered>
  );
}

export function RouteError({ error }: ErrorComponentProps): ReactNode {
  if (hasCode(error, "suspended")) return <SuspendedPage explanation={(error as Error).message} />;
  if (hasStatus(error, 403, 404)) return <NotFoundPage />;
  return (
    <Centered title="Error">
      <EmptyState
        icon={CircleExclamationPoint}
        title="This page could not be shown"
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        {error instanceof Error ? error.message : "Something unexpected went wrong."}
      </EmptyState>
    </Centered>
  );
}
