package spec

import (
	"cmp"
	"context"
	"os"

	"example.com/kge/pipeline"
	"example.com/kge/run"
)

// Prepare returns the settings and the manifest that a job's run would have. It begins the run in a
// temporary folder, and stops it at the first batch.
func Prepare(ctx context.Context, job pipeline.Job) (_ *pipeline.Run, err error) {
	if job.Out, err = os.MkdirTemp("", "kge-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(job.Out)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	job.Split, job.Observer.Training = pipeline.Valid, func(pipeline.Status) { stop() }
	_, trainErr := pipeline.Train(ctx, job)
	r := &pipeline.Run{Folder: &run.Folder{Dir: job.Out}}
	if r.Manifest, err = r.Folder.Manifest(); err != nil {
		return nil, cmp.Or(trainErr, err)
	}
	stored, err := pipeline.ReadConfig(r.Folder.Path(run.SettingsFile))
	if err != nil {
		return nil, err
	}
	stored(&r.Settings)
	return r, nil
}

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
