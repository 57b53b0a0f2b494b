"""What the whole package stands on: types, input checks, blocks, storage and softplus sums."""
