-- The signed end of the chain. It moves in the same transaction as the records.
ALTER TABLE audit_progress ADD COLUMN checkpoint TEXT;
