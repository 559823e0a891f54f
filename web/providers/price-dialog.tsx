import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { fieldError } from "../api/errors.ts";
import { Dialog } from "../ui/dialog.tsx";
import { DialogForm } from "../ui/dialog-form.tsx";
import { TextField } from "../ui/field.tsx";
import { FIGURES, type Figure } from "./price-list.tsx";
import { type Price, savePrice } from "./queries.ts";

const placeholders: Record<Figure, string> = {
  input: "Unknown",
  output: "Unknown",
  cacheRead: "As input",
  cacheWrite: "As input",
  contextTokens: "By the provider's kind",
};

export function PriceDialog({ price, onClose }: { price: Price | undefined; onClose(): void }): ReactNode {
  const [model, setModel] = useState(price?.model ?? "");
  const [typed, setTyped] = useState<Partial<Record<Figure, string>>>({});
  const textOf = (figure: Figure): string => typed[figure] ?? String(price?.[figure] ?? "");
  const figures = FIGURES.map(([figure]) => [figure, textOf(figure) === "" ? null : Number(textOf(figure))]);
  const save = useMutation({
    mutationFn: () => savePrice({ model, ...Object.fromEntries(figures) }),
    onSuccess: onClose,
  });
  return (
    <Dialog
      open
      onClose={onClose}
      title={price ? `Prices of ${price.model}` : "Add a model's prices"}
      description="In US dollars for a million tokens. They count from the next turn."
    >
      <DialogForm
        action="Save prices"
        change={save}
        fields={["model", ...FIGURES.map(([figure]) => figure)]}
        onSubmit={save.mutate}
      >
        {!price && (
          <TextField
            label="Model"
            hint="As agents name it."
            className="font-mono"
            required
            value={model}
            onValue={setModel}
            error={fieldError(save.error, "model")}
          />
        )}
        <div className="grid grid-cols-2 gap-4 *:last:col-span-2">
          {FIGURES.map(([figure, label]) => (
            <TextField
              key={figure}
              label={label}
              type="number"
              min={0}
              step="any"
              placeholder={placeholders[figure]}
              hint={figure === "contextTokens" && "In tokens. A conversation is compacted before it fills this."}
              value={textOf(figure)}
              onValue={(text) => setTyped({ ...typed, [figure]: text })}
              error={fieldError(save.error, figure)}
            />
          ))}
        </div>
      </DialogForm>
    </Dialog>
  );
}
