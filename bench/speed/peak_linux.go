package main

import (
	"os"
	"syscall"
)

func peakMemory(p *os.ProcessState) int64 { return 1024 * int64(p.SysUsage().(*syscall.Rusage).Maxrss) }
