//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func supported() []InstructionSet {
	x := &cpu.X86
	switch {
	case !x.HasAVX2 || !x.HasFMA:
		return []InstructionSet{Plain}
	case !x.HasAVX512F || !x.HasAVX512DQ || !x.HasAVX512BW || !x.HasAVX512VL:
		return []InstructionSet{Plain, AVX2}
	}
	return []InstructionSet{Plain, AVX2, AVX512}
}

func vectorized() bool { return active != Plain }

func runRows(op rowOp, args *rowArgs) {
	if active == AVX512 {
		rowsAVX512(op, args)
	} else {
		rowsAVX2(op, args)
	}
}

func runTile(op tileOp, args *tileArgs) {
	if active == AVX512 {
		tileAVX512(op, args)
	} else {
		tileAVX2(op, args)
	}
}

func runCodeDistances(args *codeArgs) {
	if active == AVX512 {
		codeDistancesAVX512(args)
	} else {
		codeDistancesAVX2(args)
	}
}

func runCompare(args *compareArgs) {
	if active == AVX512 {
		compareAVX512(args)
	} else {
		compareAVX2(args)
	}
}

func runTranspose(args *transposeArgs) { transposeAVX2(args) }

// Pause tells the processor that the caller is spinning.
func Pause() { pause() }
