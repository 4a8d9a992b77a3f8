package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"example.com/kge/internal/kernel"
)

// version names the tag or the commit that Go recorded in the build, and the kernels in use.
func version() string {
	name := "(unknown)"
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		name = build.Main.Version
	}
	return fmt.Sprintf("kge %s, %s, %s/%s, %s kernels", name, runtime.Version(), runtime.GOOS, runtime.GOARCH, kernel.Active())
}
