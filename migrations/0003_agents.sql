CREATE TABLE `standing_approvals` (
	`organization_id` text NOT NULL,
	`id` text PRIMARY KEY NOT NULL,
	`member_id` text NOT NULL,
	`server_id` text,
	`server_name` text NOT NULL,
	`tool_name` text NOT NULL,
	`definition_key` text NOT NULL,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`member_id`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`server_id`) REFERENCES `servers`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `standing_approvals_by_tool` ON `standing_approvals` (`member_id`,`server_name`,`tool_name`);--> statement-breakpoint
CREATE INDEX `standing_approvals_by_organization` ON `standing_approvals` (`organization_id`);--> statement-breakpoint
CREATE INDEX `standing_approvals_by_server` ON `standing_approvals` (`server_id`);--> statement-breakpoint
CREATE TABLE `agents` (
	`organization_id` text NOT NULL,
	`id` text PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`name` text NOT NULL,
	`display_name` text NOT NULL,
	`description` text NOT NULL,
	`origin` text NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`type` text NOT NULL,
	`icon` text NOT NULL,
	`color` text NOT NULL,
	`system` text NOT NULL,
	`personality` text NOT NULL,
	`capabilities` text NOT NULL,
	`can_trigger` text NOT NULL,
	`team_id` text,
	`spawn_target_ids` text NOT NULL,
	`provider` text NOT NULL,
	`model` text NOT NULL,
	`reasoning_effort` text,
	`plan_mode` integer NOT NULL,
	`system_tools` text NOT NULL,
	`server_ids` text NOT NULL,
	`disabled_tools` text NOT NULL,
	`allowed_tools` text NOT NULL,
	`pinned_tools` text NOT NULL,
	`source_repo_id` text,
	`source_file` text,
	`source_sha` text,
	`deleted_at` integer,
	`restored_at` integer,
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`owner_id`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `agents_by_name` ON `agents` (`organization_id`,`name`);--> statement-breakpoint
CREATE INDEX `agents_by_team` ON `agents` (`team_id`);--> statement-breakpoint
CREATE TABLE `import_previews` (
	`organization_id` text NOT NULL,
	`member_id` text NOT NULL,
	`subject_id` text NOT NULL,
	`tokens` text NOT NULL,
	`expires_at` integer NOT NULL,
	PRIMARY KEY(`member_id`, `subject_id`),
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`member_id`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `import_previews_by_organization` ON `import_previews` (`organization_id`);--> statement-breakpoint
CREATE TABLE `teams` (
	`organization_id` text NOT NULL,
	`id` text PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`name` text NOT NULL,
	`display_name` text NOT NULL,
	`description` text NOT NULL,
	`origin` text NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`mission` text NOT NULL,
	`lead_id` text NOT NULL,
	`parent_id` text,
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`owner_id`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `teams_by_name` ON `teams` (`organization_id`,`name`);--> statement-breakpoint
CREATE TABLE `approvals` (
	`organization_id` text NOT NULL,
	`id` text PRIMARY KEY NOT NULL,
	`member_id` text NOT NULL,
	`server_id` text,
	`server_name` text NOT NULL,
	`tool_name` text NOT NULL,
	`definition_key` text NOT NULL,
	`created_at` integer NOT NULL,
	`via` text NOT NULL,
	`via_id` text,
	`via_name` text,
	`agent_name` text,
	`tool_description` text NOT NULL,
	`rule` text NOT NULL,
	`call_key` text NOT NULL,
	`open_key` text,
	`state` text NOT NULL,
	`decided_by_name` text,
	`decided_at` integer,
	`reason` text,
	`used_at` integer,
	`rounds` integer NOT NULL,
	`expires_at` integer NOT NULL,
	`argument_bytes` integer NOT NULL,
	`arguments` text NOT NULL,
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`member_id`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`server_id`) REFERENCES `servers`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `approvals_by_call` ON `approvals` (`open_key`);--> statement-breakpoint
CREATE INDEX `approvals_by_organization` ON `approvals` (`organization_id`,`id`);--> statement-breakpoint
CREATE INDEX `approvals_by_member` ON `approvals` (`member_id`,`state`,`expires_at`);--> statement-breakpoint
CREATE INDEX `approvals_by_server` ON `approvals` (`server_id`);--> statement-breakpoint
CREATE INDEX `approvals_by_expiry` ON `approvals` (`expires_at`);--> statement-breakpoint
ALTER TABLE `api_keys` ADD `agent_id` text;--> statement-breakpoint
ALTER TABLE `api_keys` ADD `agent_name` text;--> statement-breakpoint
ALTER TABLE `servers` ADD `pinned_tools` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `servers` ADD `auto_tools` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `servers` ADD `manual_tools` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `servers` ADD `read_only_tools` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `servers` ADD `approvers` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `servers` ADD `approval_needs_browser` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `servers` ADD `may_always_allow` integer DEFAULT true NOT NULL;