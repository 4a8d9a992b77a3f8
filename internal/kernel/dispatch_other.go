//go:build !(amd64 || arm64) || purego

package kernel

func supported() []InstructionSet { return []InstructionSet{Plain} }

func vectorized() bool { return false }

// These are reached only where vectorized holds.

func runRows(rowOp, *rowArgs)     {}
func runTile(tileOp, *tileArgs)   {}
func runCodeDistances(*codeArgs)  {}
func runCompare(*compareArgs)     {}
func runTranspose(*transposeArgs) {}

// Pause tells the processor that the caller is spinning.
func Pause() {}
