import { type ReactNode, useEffect } from "react";

export function useDocumentTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Patchbay`;
  }, [title]);
}

type Props = {
  title: string;
  icon?: ReactNode;
  description?: ReactNode;
  back?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
};

export function Page({ title, icon, description, back, actions, children }: Props): ReactNode {
  useDocumentTitle(title);
  return (
    <div className="mx-auto flex w-full max-w-6xl flex-col gap-5 px-4 pt-6 pb-16 md:px-8 md:pt-8">
      <div className="flex flex-col gap-2">
        {back}
        <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
          <div className="flex min-w-0 flex-1 basis-64 gap-3">
            {icon && <div className="pt-1.5">{icon}</div>}
            <div className="min-w-0 flex-1">
              <h1 className="font-semibold text-xl/8 tracking-tight">{title}</h1>
              {description && <div className="text-muted">{description}</div>}
            </div>
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
      </div>
      {children}
    </div>
  );
}

/** A titled part of a long page: what it is for on the left, its controls on the right. */
export function Section({
  id,
  title,
  description,
  children,
}: {
  id?: string;
  title: string;
  description: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section
      id={id}
      className="grid scroll-mt-12 grid-cols-1 gap-x-12 gap-y-4 border-b py-6 first:pt-2 last:border-b-0 lg:grid-cols-[16rem_minmax(0,1fr)]"
    >
      <div>
        <h2 className="font-semibold text-md">{title}</h2>
        <p className="mt-1 text-muted">{description}</p>
      </div>
      <div className="flex flex-col gap-4">{children}</div>
    </section>
  );
}
