import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Validation, Workflow, WorkflowSummary } from "../../workers/executions/workflows/schemas.ts";
import { api, unwrap } from "../api/client.ts";
import { queryClient } from "../api/query-client.ts";

export type { Validation, Workflow, WorkflowSummary };

export const workflowApi = api.workflows[":id"];

const TYPING_PAUSE_MS = 350;

export function refreshWorkflows(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["workflows", "list"] });
}

export function noteSaved(workflow: Workflow): void {
  queryClient.setQueryData(["workflows", "one", workflow.name], workflow);
  void refreshWorkflows();
}

export function useWorkflows(): UseQueryResult<WorkflowSummary[]> {
  return useQuery({
    queryKey: ["workflows", "list"],
    queryFn: async (): Promise<WorkflowSummary[]> => unwrap(api.workflows.$get()),
  });
}

export function useWorkflow(name: string): UseQueryResult<Workflow> {
  return useQuery({
    queryKey: ["workflows", "one", name],
    queryFn: async (): Promise<Workflow> => unwrap(workflowApi.$get({ param: { id: encodeURIComponent(name) } })),
    gcTime: 0,
  });
}

/** Of the text as it was at the last pause in typing. */
export function useValidation(text: string): UseQueryResult<Validation> {
  const [yaml, setYaml] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setYaml(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return useQuery({
    queryKey: ["workflows", "validation", yaml],
    queryFn: async (): Promise<Validation> => unwrap(api.workflows.validate.$post({ json: { yaml } })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}
