import { type UseInfiniteQueryResult, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { InferRequestType, InferResponseType } from "hono/client";
import { api, unwrap } from "../../api/client.ts";
import { usePages } from "../../api/paging.ts";
import { queryClient } from "../../api/query-client.ts";

const webhookApi = api.webhooks[":id"];

export type Webhook = InferResponseType<typeof webhookApi.$get, 200>;
export type WebhookWithSecret = InferResponseType<typeof api.webhooks.$post, 201>;
export type WebhookFields = Required<InferRequestType<typeof api.webhooks.$post>["json"]>;
export type Delivery = InferResponseType<typeof webhookApi.test.$post, 200>;

/** The name of their live topic too. */
const queryKey = ["webhooks"];

async function change<Result>(request: Promise<Result>): Promise<Result> {
  const result = await request;
  await queryClient.invalidateQueries({ queryKey });
  return result;
}

export function useWebhooks(): UseQueryResult<Webhook[]> {
  return useQuery({ queryKey: [...queryKey, "list"], queryFn: () => unwrap(api.webhooks.$get()) });
}

export function useDeliveries(id: string): UseInfiniteQueryResult<Delivery[]> {
  return usePages([...queryKey, "deliveries", id], (cursor) =>
    webhookApi.deliveries.$get({ param: { id }, query: { cursor } }),
  );
}

export function createWebhook(json: Omit<WebhookFields, "enabled">): Promise<WebhookWithSecret> {
  return change(unwrap(api.webhooks.$post({ json })));
}

export function updateWebhook(id: string, json: Partial<WebhookFields>): Promise<Webhook> {
  return change(unwrap(webhookApi.$put({ param: { id }, json })));
}

export function rotateSecret(id: string): Promise<WebhookWithSecret> {
  return change(unwrap(webhookApi["rotate-secret"].$post({ param: { id } })));
}

export async function deleteWebhook(id: string): Promise<void> {
  await change(unwrap(webhookApi.$delete({ param: { id } })));
}

export function testWebhook(id: string): Promise<Delivery> {
  return change(unwrap(webhookApi.test.$post({ param: { id } })));
}

export function redeliver(id: string, deliveryId: string): Promise<Delivery> {
  return change(unwrap(webhookApi.deliveries[":deliveryId"].redeliver.$post({ param: { id, deliveryId } })));
}
