"""The weighted keyword classifier. `training.fit` turns documents and labels into a `ranker.Ranker`."""
