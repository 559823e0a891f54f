import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { refreshAgents } from "../queries.ts";

/** Ends once the page shows the change. A refusal often means that the page was out of date, so that reloads it too. */
export function useRosterChange<Result, Input = void>(
  request: (input: Input) => Promise<Result>,
  onDone?: (result: Result) => void,
): UseMutationResult<Result, Error, Input> {
  return useMutation({
    mutationFn: (input) => request(input).finally(refreshAgents),
    onSuccess: onDone,
  });
}
