package slurm_test

import (
	"context"
	"log"
	"os"

	"example.com/kge/bench/grid"
	"example.com/kge/bench/slurm"
)

// A program of one's own submits a grid, and is itself what each task runs.
func Example() {
	const dir = "/shared/tables"
	ctx := context.Background()
	if len(os.Args) == 3 && os.Args[1] == "task" {
		folder, err := grid.Open(dir)
		if err == nil {
			_, err = folder.RunTask(ctx, os.Args[2], grid.Options{})
		}
		if err != nil {
			log.Fatal(err)
		}
		return
	}
	g, err := grid.Read("grid.toml")
	if err != nil {
		log.Fatal(err)
	}
	folder, err := g.Plan(ctx, dir, grid.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer folder.Close()
	cluster := slurm.Cluster{Args: []string{"task"}, Sbatch: []string{"--partition=short"}}
	if err := folder.RunOnSlurm(ctx, cluster, grid.Options{}); err != nil {
		log.Fatal(err)
	}
}
