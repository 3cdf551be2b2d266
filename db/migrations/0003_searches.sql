CREATE FUNCTION sum_of_zones(zones jsonb) RETURNS integer LANGUAGE sql IMMUTABLE
RETURN (SELECT coalesce(sum(counted::integer), 0) FROM jsonb_path_query(zones, '$[*].* ? (@.type() == "number")') AS counted);--> statement-breakpoint
CREATE TABLE "audit_names" (
	"name" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "outlines" (
	"resource_id" uuid PRIMARY KEY NOT NULL,
	"size" integer NOT NULL,
	"stem" text NOT NULL,
	"tails" text,
	"shared_labels" jsonb NOT NULL,
	"other_label_keys" text[] NOT NULL,
	"shared_range" "inet",
	"ranges" "inet"[] NOT NULL
);
--> statement-breakpoint
DROP INDEX "nodes_name";--> statement-breakpoint
DROP INDEX "nodes_worst";--> statement-breakpoint
ALTER TABLE "resources" ADD COLUMN "node_count" integer GENERATED ALWAYS AS (sum_of_zones(zones)) STORED NOT NULL;--> statement-breakpoint
ALTER TABLE "outlines" ADD CONSTRAINT "outlines_resource_id_resources_id_fk" FOREIGN KEY ("resource_id") REFERENCES "public"."resources"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "audit_names_name_index" ON "audit_names" USING hash ("name");--> statement-breakpoint
CREATE INDEX "audit_names_search" ON "audit_names" USING gin (name gin_trgm_ops);--> statement-breakpoint
CREATE INDEX "audit_account_name_index" ON "audit" USING btree ("account_name");--> statement-breakpoint
CREATE INDEX "audit_noun" ON "audit" USING btree (split_part(action, '.', 1));--> statement-breakpoint
CREATE INDEX "audit_actor" ON "audit" USING btree (left(actor, 200),"id");--> statement-breakpoint
CREATE INDEX "audit_target" ON "audit" USING btree (left(target_name, 200),"id");--> statement-breakpoint
CREATE INDEX "addresses_released" ON "addresses" USING btree ("held_until") WHERE held_until is not null;--> statement-breakpoint
CREATE INDEX "nodes_departed" ON "nodes" USING btree ("gone_at") WHERE gone_at is not null;--> statement-breakpoint
CREATE INDEX "nodes_name" ON "nodes" USING btree ("name","id","health","account_id","resource_id") WHERE gone_at is null;--> statement-breakpoint
CREATE INDEX "nodes_worst" ON "nodes" USING btree (array_position('{unhealthy,unknown,pending,stopped,healthy}'::text[], health),"name","id","health","account_id","resource_id") WHERE gone_at is null;--> statement-breakpoint
CREATE FUNCTION note_audit_names() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	INSERT INTO audit_names (name)
	SELECT name FROM (SELECT actor FROM added UNION SELECT target_name FROM added) AS given (name)
	-- The offset keeps this a look-up for each name, and not a join with all that are known.
	WHERE name IS NOT NULL AND NOT EXISTS (SELECT FROM audit_names known WHERE known.name = given.name OFFSET 0);
	RETURN NULL;
END $$;--> statement-breakpoint
CREATE TRIGGER note_audit_names AFTER INSERT ON audit REFERENCING NEW TABLE AS added
	FOR EACH STATEMENT EXECUTE FUNCTION note_audit_names();--> statement-breakpoint
INSERT INTO audit_names (name)
SELECT actor FROM audit UNION SELECT target_name FROM audit WHERE target_name IS NOT NULL;--> statement-breakpoint
-- So that the next listing writes each resource again, and with it its outline.
UPDATE resources SET digest = NULL;
