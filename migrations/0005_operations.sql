CREATE TABLE `device_logins` (
	`hash` text PRIMARY KEY NOT NULL,
	`user_code` text NOT NULL,
	`key_name` text NOT NULL,
	`member_id` text,
	`is_allowed` integer,
	`expires_at` integer NOT NULL,
	FOREIGN KEY (`member_id`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `device_logins_user_code_unique` ON `device_logins` (`user_code`);--> statement-breakpoint
CREATE INDEX `device_logins_by_expiry` ON `device_logins` (`expires_at`);--> statement-breakpoint
ALTER TABLE `organizations` ADD `server_limit` integer;--> statement-breakpoint
ALTER TABLE `organizations` ADD `execution_limit` integer;--> statement-breakpoint
ALTER TABLE `organizations` ADD `has_runner` integer DEFAULT true NOT NULL;--> statement-breakpoint
ALTER TABLE `organizations` ADD `suspended_at` integer;--> statement-breakpoint
ALTER TABLE `organizations` ADD `suspension_reason` text;--> statement-breakpoint
CREATE INDEX `organizations_by_creation` ON `organizations` (`created_at`,`id`);--> statement-breakpoint
CREATE INDEX `organizations_suspended` ON `organizations` (`created_at`,`id`) WHERE suspended_at is not null;--> statement-breakpoint
CREATE INDEX `executions_unfinished` ON `executions` (`organization_id`,`completed_at`) WHERE completed_at is null;