CREATE TABLE `activity_logs` (
	`organization_id` text PRIMARY KEY NOT NULL,
	`due_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `activity_logs_by_due` ON `activity_logs` (`due_at`);--> statement-breakpoint
CREATE TABLE `audit_events` (
	`organization_id` text NOT NULL,
	`id` text NOT NULL,
	`action` text NOT NULL,
	`actor_id` text,
	`actor_name` text,
	`key_id` text,
	`key_name` text,
	`target_kind` text NOT NULL,
	`target_id` text NOT NULL,
	`target_name` text,
	`fields` text NOT NULL,
	`request_id` text,
	PRIMARY KEY(`organization_id`, `id`),
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `audit_events_by_actor` ON `audit_events` (`organization_id`,`actor_id`,`id`);--> statement-breakpoint
CREATE INDEX `audit_events_by_action` ON `audit_events` (`organization_id`,`action`,`id`);--> statement-breakpoint
CREATE INDEX `audit_events_by_kind` ON `audit_events` (`organization_id`,`target_kind`,`id`);--> statement-breakpoint
CREATE INDEX `audit_events_by_target` ON `audit_events` (`organization_id`,`target_id`,`id`);--> statement-breakpoint
CREATE TABLE `tool_baselines` (
	`organization_id` text NOT NULL,
	`server_id` text NOT NULL,
	`member_id` text,
	`fingerprints` text NOT NULL,
	`listed_at` integer NOT NULL,
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`server_id`) REFERENCES `servers`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`member_id`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `tool_baselines_by_server` ON `tool_baselines` (`server_id`,`member_id`);--> statement-breakpoint
CREATE INDEX `tool_baselines_by_member` ON `tool_baselines` (`member_id`);--> statement-breakpoint
CREATE TABLE `tool_changes` (
	`organization_id` text NOT NULL,
	`server_id` text NOT NULL,
	`id` text NOT NULL,
	`name` text NOT NULL,
	`before` text,
	`after` text,
	`state` text NOT NULL,
	`detected_at` integer NOT NULL,
	`accepted_at` integer,
	`accepted_by` text,
	PRIMARY KEY(`server_id`, `id`),
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`server_id`) REFERENCES `servers`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`accepted_by`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE set null
);
--> statement-breakpoint
CREATE INDEX `tool_changes_by_state` ON `tool_changes` (`server_id`,`state`,`id`);--> statement-breakpoint
CREATE TABLE `tool_versions` (
	`organization_id` text NOT NULL,
	`server_id` text NOT NULL,
	`fingerprint` text NOT NULL,
	`name` text NOT NULL,
	`json` text NOT NULL,
	`unreported_since` integer NOT NULL,
	PRIMARY KEY(`server_id`, `fingerprint`),
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`server_id`) REFERENCES `servers`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `incidents` (
	`organization_id` text NOT NULL,
	`server_id` text NOT NULL,
	`id` text PRIMARY KEY NOT NULL,
	`started_at` integer NOT NULL,
	`ended_at` integer,
	`ending` text,
	`cause` text NOT NULL,
	`code` text NOT NULL,
	`told` text NOT NULL,
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`server_id`) REFERENCES `servers`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `incidents_by_server` ON `incidents` (`server_id`,`started_at`);--> statement-breakpoint
CREATE INDEX `incidents_by_end` ON `incidents` (`ended_at`);--> statement-breakpoint
CREATE UNIQUE INDEX `incidents_one_open` ON `incidents` (`server_id`) WHERE ended_at is null;--> statement-breakpoint
CREATE TABLE `inbox_entries` (
	`member_id` text NOT NULL,
	`number` integer NOT NULL,
	`as_admin` integer NOT NULL,
	`is_read` integer NOT NULL,
	PRIMARY KEY(`member_id`, `number`),
	FOREIGN KEY (`member_id`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`number`) REFERENCES `notifications`(`number`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `inbox_entries_by_notification` ON `inbox_entries` (`number`);--> statement-breakpoint
CREATE INDEX `inbox_entries_by_state` ON `inbox_entries` (`member_id`,`is_read`,`number`);--> statement-breakpoint
CREATE TABLE `notifications` (
	`number` integer PRIMARY KEY NOT NULL,
	`organization_id` text NOT NULL,
	`id` text NOT NULL,
	`occasion` text NOT NULL,
	`kind` text NOT NULL,
	`message` text NOT NULL,
	`path` text NOT NULL,
	`server_id` text,
	`server_name` text,
	`details` text NOT NULL,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `notifications_id_unique` ON `notifications` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `notifications_once` ON `notifications` (`organization_id`,`occasion`);--> statement-breakpoint
CREATE INDEX `notifications_by_age` ON `notifications` (`created_at`);--> statement-breakpoint
CREATE TABLE `webhook_deliveries` (
	`number` integer PRIMARY KEY NOT NULL,
	`organization_id` text NOT NULL,
	`webhook_id` text NOT NULL,
	`id` text NOT NULL,
	`subject` text NOT NULL,
	`event` text NOT NULL,
	`state` text NOT NULL,
	`attempts` text NOT NULL,
	`due_at` integer,
	`queued_at` integer NOT NULL,
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`webhook_id`) REFERENCES `webhooks`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `webhook_deliveries_once` ON `webhook_deliveries` (`webhook_id`,`id`);--> statement-breakpoint
CREATE INDEX `webhook_deliveries_in_order` ON `webhook_deliveries` (`webhook_id`,`number`);--> statement-breakpoint
CREATE INDEX `webhook_deliveries_queue` ON `webhook_deliveries` (`webhook_id`,`number`) WHERE due_at is not null;--> statement-breakpoint
CREATE INDEX `webhook_deliveries_by_subject` ON `webhook_deliveries` (`organization_id`,`subject`,`due_at`);--> statement-breakpoint
CREATE INDEX `webhook_deliveries_by_due` ON `webhook_deliveries` (`due_at`);--> statement-breakpoint
CREATE INDEX `webhook_deliveries_by_age` ON `webhook_deliveries` (`queued_at`);--> statement-breakpoint
CREATE TABLE `webhook_secrets` (
	`organization_id` text NOT NULL,
	`webhook_id` text NOT NULL,
	`field` text NOT NULL,
	`sealed` text NOT NULL,
	`entered_by` text,
	`entered_at` integer NOT NULL,
	PRIMARY KEY(`webhook_id`, `field`),
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`webhook_id`) REFERENCES `webhooks`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`entered_by`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE set null
);
--> statement-breakpoint
CREATE INDEX `webhook_secrets_by_organization` ON `webhook_secrets` (`organization_id`);--> statement-breakpoint
CREATE TABLE `webhooks` (
	`organization_id` text NOT NULL,
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`origin` text NOT NULL,
	`format` text NOT NULL,
	`kinds` text,
	`enabled` integer NOT NULL,
	`problem` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `webhooks_by_organization` ON `webhooks` (`organization_id`);--> statement-breakpoint
ALTER TABLE `organizations` ADD `activity_retention_days` integer DEFAULT 30 NOT NULL;--> statement-breakpoint
ALTER TABLE `organizations` ADD `audit_retention_days` integer DEFAULT 365 NOT NULL;--> statement-breakpoint
ALTER TABLE `servers` ADD `tool_changes` text DEFAULT 'accept' NOT NULL;--> statement-breakpoint
ALTER TABLE `servers` ADD `log_payloads` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `servers` ADD `check_interval_seconds` integer;--> statement-breakpoint
ALTER TABLE `servers` ADD `check_due_at` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `servers` ADD `review_serial` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `servers` ADD `held_tool_count` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
CREATE INDEX `servers_by_check` ON `servers` (`enabled`,`check_due_at`);--> statement-breakpoint
CREATE INDEX `api_keys_by_expiry` ON `api_keys` (`expires_at`);