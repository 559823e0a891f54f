import type { ComponentProps, ReactNode } from "react";
import { SelectField, TextField } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import { transportLabels } from "./labels.ts";
import type { ServerChange } from "./mutations.ts";
import type { Server } from "./queries.ts";

// The fields that adding, repairing and editing a server have in common.

type TextProps = Omit<ComponentProps<typeof TextField>, "label">;

export function UrlField(props: TextProps): ReactNode {
  return <TextField label="URL" inputMode="url" placeholder="https://mcp.example.com/mcp" required {...props} />;
}

export function ApiKeyField(props: TextProps): ReactNode {
  // "new-password" keeps a browser from filling in the member's own password, which would then go to the server.
  return <TextField label="API key" type="password" autoComplete="new-password" {...props} />;
}

export function keyChange(apiKey: string): Pick<ServerChange, "auth"> {
  return apiKey.trim() ? { auth: { type: "apiKey", apiKey: apiKey.trim() } } : {};
}

export function TransportField({
  value,
  onValue,
}: {
  value: Server["type"];
  onValue(type: Server["type"]): void;
}): ReactNode {
  return (
    <SelectField label="Transport" value={value} onValue={(type) => onValue(type as Server["type"])}>
      {(["http", "sse"] as const).map((type) => (
        <option key={type} value={type}>
          {transportLabels[type]}
        </option>
      ))}
    </SelectField>
  );
}

/** The warning for a URL that is about to change. */
export function DroppedSecrets({ server }: { server: Server }): ReactNode {
  const { auth, headerKeys, envKeys } = server;
  const secrets = [
    auth.type === "apiKey" && "API key",
    auth.type === "oauth2" && auth.hasClientSecret && "client secret",
    headerKeys.length > 0 && "headers",
    envKeys.length > 0 && "credentials",
  ].filter(Boolean);
  if (secrets.length === 0) return null;
  return (
    <Notice tone="warn" title={`Changing the URL drops the stored ${secrets.join(" and ")}`}>
      A secret is only sent to the address that it was given for. Enter again what the new address needs.
    </Notice>
  );
}
