CREATE TABLE `chats` (
	`organization_id` text NOT NULL,
	`id` text PRIMARY KEY NOT NULL,
	`member_id` text NOT NULL,
	`title` text,
	`agent_id` text,
	`mentioned_agent_ids` text NOT NULL,
	`disabled_server_ids` text NOT NULL,
	`network_tools` integer NOT NULL,
	`overrides` text NOT NULL,
	`place` text,
	`turn_id` text,
	`is_turn_secure` integer NOT NULL,
	`previous_id` text,
	`created_at` integer NOT NULL,
	`active_at` integer NOT NULL,
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`member_id`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `chats_by_member` ON `chats` (`member_id`,`active_at`,`id`);--> statement-breakpoint
CREATE INDEX `chats_by_organization` ON `chats` (`organization_id`);--> statement-breakpoint
CREATE TABLE `executions` (
	`id` text PRIMARY KEY NOT NULL,
	`organization_id` text NOT NULL,
	`member_id` text NOT NULL,
	`kind` text NOT NULL,
	`agent_name` text,
	`workflow_id` text,
	`workflow_name` text,
	`chat_id` text,
	`parent_id` text,
	`root_id` text NOT NULL,
	`spawner_id` text,
	`title` text NOT NULL,
	`status` text NOT NULL,
	`input_tokens` integer DEFAULT 0 NOT NULL,
	`output_tokens` integer DEFAULT 0 NOT NULL,
	`known_cost` real DEFAULT 0 NOT NULL,
	`is_priced` integer DEFAULT true NOT NULL,
	`created_at` integer NOT NULL,
	`completed_at` integer,
	`due_at` integer,
	`revision` integer,
	`expires_at` integer
);
--> statement-breakpoint
CREATE INDEX `executions_by_organization` ON `executions` (`organization_id`,`id`);--> statement-breakpoint
CREATE INDEX `executions_by_member` ON `executions` (`member_id`,`id`);--> statement-breakpoint
CREATE INDEX `executions_by_root` ON `executions` (`root_id`);--> statement-breakpoint
CREATE INDEX `executions_by_parent` ON `executions` (`parent_id`);--> statement-breakpoint
CREATE INDEX `executions_by_chat` ON `executions` (`chat_id`,`id`);--> statement-breakpoint
CREATE INDEX `executions_by_due` ON `executions` (`due_at`);--> statement-breakpoint
CREATE INDEX `executions_by_expiry` ON `executions` (`expires_at`);--> statement-breakpoint
CREATE TABLE `workflows` (
	`organization_id` text NOT NULL,
	`id` text PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`name` text NOT NULL,
	`version` integer NOT NULL,
	`yaml` text NOT NULL,
	`definition` text NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`owner_id`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `workflows_by_name` ON `workflows` (`organization_id`,`name`);--> statement-breakpoint
CREATE TABLE `model_prices` (
	`organization_id` text NOT NULL,
	`model` text NOT NULL,
	`input` real,
	`output` real,
	`cache_read` real,
	`cache_write` real,
	`context_tokens` integer,
	PRIMARY KEY(`organization_id`, `model`),
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `providers` (
	`organization_id` text NOT NULL,
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`kind` text NOT NULL,
	`base_url` text,
	`default_model` text,
	`sealed_key` text,
	`entered_by` text,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`entered_by`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE set null
);
--> statement-breakpoint
CREATE UNIQUE INDEX `providers_by_name` ON `providers` (`organization_id`,`name`);--> statement-breakpoint
CREATE TABLE `workspaces` (
	`id` text PRIMARY KEY NOT NULL,
	`organization_id` text NOT NULL,
	`owner_id` text,
	`repository_id` text,
	`name` text NOT NULL,
	`branch` text NOT NULL,
	`base_commit` text NOT NULL,
	`roots` text NOT NULL,
	`snapshot` text,
	`changes_id` text,
	`pushed_commit` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	FOREIGN KEY (`owner_id`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE set null,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE set null
);
--> statement-breakpoint
CREATE INDEX `workspaces_by_organization` ON `workspaces` (`organization_id`);--> statement-breakpoint
CREATE INDEX `workspaces_by_owner` ON `workspaces` (`owner_id`);--> statement-breakpoint
CREATE INDEX `workspaces_by_repository` ON `workspaces` (`repository_id`);--> statement-breakpoint
ALTER TABLE `approvals` ADD `execution_id` text;--> statement-breakpoint
CREATE INDEX `approvals_by_execution` ON `approvals` (`execution_id`);