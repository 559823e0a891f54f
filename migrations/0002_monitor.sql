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
ALTER TABLE `organizations` ADD `activity_retention_days` integer DEFAULT 30 NOT NULL;--> statement-breakpoint
ALTER TABLE `organizations` ADD `audit_retention_days` integer DEFAULT 365 NOT NULL;--> statement-breakpoint
ALTER TABLE `servers` ADD `tool_changes` text DEFAULT 'accept' NOT NULL;--> statement-breakpoint
ALTER TABLE `servers` ADD `log_payloads` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `servers` ADD `check_interval_seconds` integer;--> statement-breakpoint
ALTER TABLE `servers` ADD `check_due_at` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `servers` ADD `review_serial` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `servers` ADD `held_tool_count` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
CREATE INDEX `servers_by_check` ON `servers` (`enabled`,`check_due_at`);