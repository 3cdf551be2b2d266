ALTER TABLE "accounts" ADD COLUMN "place_version" integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "plans" ADD COLUMN "place_version" integer DEFAULT 1 NOT NULL;