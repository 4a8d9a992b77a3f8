package spec

import "example.com/kge/pipeline"

// DataKeys are the settings that say which triples the splits hold, beside the seed.
var DataKeys = []string{"data", "valid-share", "test-share", "input-format", "columns", "header", "encoding", "base", "skip-bad-lines"}

// Loading returns an observer for preparing many runs, which gives no note twice. Either function may be nil.
func Loading(note func(string), download func(address string, done, total int64)) pipeline.Observer {
	noted := map[string]bool{}
	return pipeline.Observer{Download: download, Note: func(text string) {
		if note != nil && !noted[text] {
			noted[text] = true
			note(text)
		}
	}}
}
