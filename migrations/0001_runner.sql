CREATE TABLE `organization_secrets` (
	`organization_id` text NOT NULL,
	`key` text NOT NULL,
	`sealed` text NOT NULL,
	`entered_by` text,
	`entered_at` integer NOT NULL,
	PRIMARY KEY(`organization_id`, `key`),
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`entered_by`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE set null
);
--> statement-breakpoint
CREATE TABLE `bundles` (
	`id` text PRIMARY KEY NOT NULL,
	`organization_id` text NOT NULL,
	`original_name` text NOT NULL,
	`entry` text NOT NULL,
	`candidate_entries` text NOT NULL,
	`uploaded_at` integer NOT NULL,
	`expires_at` integer
);
--> statement-breakpoint
CREATE TABLE `repositories` (
	`organization_id` text NOT NULL,
	`id` text PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`name` text NOT NULL,
	`url` text NOT NULL,
	`branch` text,
	`sealed_token` text,
	`entered_by` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`owner_id`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`entered_by`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE set null
);
--> statement-breakpoint
CREATE UNIQUE INDEX `repositories_by_name` ON `repositories` (`organization_id`,`name`);--> statement-breakpoint
CREATE TABLE `install_locks` (
	`organization_id` text NOT NULL,
	`server_id` text NOT NULL,
	`install_key` text NOT NULL,
	`lock` text NOT NULL,
	PRIMARY KEY(`server_id`, `install_key`),
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`server_id`) REFERENCES `servers`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `startups` (
	`organization_id` text NOT NULL,
	`server_id` text NOT NULL,
	`id` text PRIMARY KEY NOT NULL,
	`member_id` text NOT NULL,
	`kind` text NOT NULL,
	`due_at` integer NOT NULL,
	FOREIGN KEY (`organization_id`) REFERENCES `organizations`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`server_id`) REFERENCES `servers`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`member_id`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
ALTER TABLE `servers` ADD `program` text;--> statement-breakpoint
ALTER TABLE `servers` ADD `source` text;--> statement-breakpoint
ALTER TABLE `servers` ADD `repository_id` text REFERENCES repositories(id);--> statement-breakpoint
ALTER TABLE `servers` ADD `bundle_id` text;--> statement-breakpoint
ALTER TABLE `servers` ADD `keys` text DEFAULT '{"envKeys":[],"argKeys":[],"personalKeys":[],"entered":[],"granted":[],"envNames":[]}' NOT NULL;--> statement-breakpoint
ALTER TABLE `servers` ADD `reinstall` text;--> statement-breakpoint
CREATE UNIQUE INDEX `servers_by_bundle` ON `servers` (`bundle_id`);