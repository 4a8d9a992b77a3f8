//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func supported() []InstructionSet {
	if cpu.ARM64.HasASIMDDP {
		return []InstructionSet{Plain, NEON, NEONDot}
	}
	return []InstructionSet{Plain, NEON} // Go requires NEON of every arm64 processor
}

func vectorized() bool { return active != Plain }

func runRows(op rowOp, args *rowArgs)   { rowsNEON(op, args) }
func runTile(op tileOp, args *tileArgs) { tileNEON(op, args) }
func runCompare(args *compareArgs)      { compareNEON(args) }
func runTranspose(args *transposeArgs)  { transposeNEON(args) }

func runCodeDistances(args *codeArgs) {
	if active == NEONDot {
		codeDistancesNEONDot(args)
	} else {
		codeDistancesNEON(args)
	}
}

// Pause tells the processor that the caller is spinning.
func Pause() { pause() }
