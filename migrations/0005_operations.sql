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
CREATE INDEX `device_logins_by_expiry` ON `device_logins` (`expires_at`);