package kernel

// The assembly computes tiles of tileRows rows and up to panelWidth columns. It reads the right
// operand from a packed panel of up to panelDepth rows, which fits the nearest cache.
const (
	tileRows   = 6
	panelWidth = 4 * Lanes
	panelDepth = 128
)

type tileOp int

const (
	dotTileOp tileOp = iota
	l1TileOp
	squaredL2TileOp
	modulusTileOp
)

// tileArgs is mirrored in gen/tiles.go.
type tileArgs struct {
	left, result  [tileRows]*float32
	leftStepBytes int
	panel         *float32
	depth, groups int
	keep          int // 1 to go on from the results' present values
}

// transposeArgs is mirrored in gen/tiles.go.
type transposeArgs struct {
	rows  [8]*float32
	panel *float32
	bytes int
}

// Multiplier computes matrix products and their kin. Its zero value is ready, for one goroutine.
//
// Each result is summed in the order of the shared dimension, so it does not depend on its place.
// The rows of a destination must be distinct.
type Multiplier struct{ panel Buffer }

// AllPairs scores each row i of a with each row j of b, into dst[i][j]. It may round otherwise
// than [Metric.Pairs]. dst is Pad(b.Len) wide, and its padding is left undefined.
func (m *Multiplier) AllPairs(metric Metric, dst, a, b Rows) {
	if vectorized() && a.Width%Lanes == 0 {
		m.tiles(product{op: tileOp(metric), dst: dst, a: a, b: b, depth: a.Width, transposeB: true})
		return
	}
	for i := range a.Len {
		dst, a := dst.Row(i), a.Row(i)
		for j := range b.Len {
			dst[j] = metric.score(a, b.Row(j))
		}
	}
}

// Product sets dst to a × b. Only the first b.Len columns of a count.
func (m *Multiplier) Product(dst, a, b Rows) {
	m.multiply(product{dst: dst, a: a, b: b, depth: b.Len})
}

// AddProduct adds a × b to dst. Only the first b.Len columns of a count.
func (m *Multiplier) AddProduct(dst, a, b Rows) {
	m.multiply(product{dst: dst, a: a, b: b, depth: b.Len, keep: true})
}

// AddTransposedProduct adds aᵀ × b to dst. Only the first dst.Len columns of a count, and a has no index.
func (m *Multiplier) AddTransposedProduct(dst, a, b Rows) {
	m.multiply(product{dst: dst, a: a, b: b, depth: b.Len, keep: true, transposeA: true})
}

type product struct {
	op                           tileOp
	dst, a, b                    Rows
	depth                        int
	keep, transposeA, transposeB bool
}

func (m *Multiplier) multiply(p product) {
	if vectorized() && p.dst.Width%Lanes == 0 {
		m.tiles(p)
		return
	}
	for i := range p.dst.Len {
		dst := p.dst.Row(i)
		if !p.keep {
			clear(dst)
		}
		for step := range p.depth {
			a := *p.left(i, step)
			for k, b := range p.b.Row(step) {
				dst[k] += a * b
			}
		}
	}
}

func (p *product) left(row, step int) *float32 {
	if p.transposeA {
		return &p.a.Data[step*p.a.Stride+row]
	}
	return &p.a.Row(row)[step]
}

func (m *Multiplier) tiles(p product) {
	panel := m.panel.Rows(panelDepth, panelWidth)
	args := tileArgs{leftStepBytes: 4, panel: &panel.Data[0]}
	if p.transposeA {
		args.leftStepBytes = 4 * p.a.Stride
	}
	// The loop over the longer of the two dimensions goes outside, so that what the other reuses
	// stays in the cache.
	columns, steps := (p.dst.Width+panelWidth-1)/panelWidth, (p.depth+panelDepth-1)/panelDepth
	for n := range columns * steps {
		column, step := n/steps*panelWidth, n%steps*panelDepth
		if p.depth > p.dst.Width {
			column, step = n%columns*panelWidth, n/columns*panelDepth
		}
		panel.Len, panel.Width = min(panelDepth, p.depth-step), min(panelWidth, p.dst.Width-column)
		p.pack(panel, step, column)
		args.depth, args.groups, args.keep = panel.Len, panel.Width/Lanes, 0
		if p.keep || step > 0 {
			args.keep = 1
		}
		for first := 0; first < p.dst.Len; first += tileRows {
			for r := range tileRows {
				row := min(first+r, p.dst.Len-1) // a short tile computes its last row again
				args.left[r], args.result[r] = p.left(row, step), &p.dst.Row(row)[column]
			}
			runTile(p.op, &args)
		}
	}
}

// pack copies the part of the right operand that starts at step and column.
func (p *product) pack(panel Rows, step, column int) {
	if !p.transposeB {
		part := p.b.Slice(step, step+panel.Len)
		part.Data, part.Width = part.Data[column:], panel.Width
		Copy(panel, part)
		return
	}
	args := transposeArgs{bytes: 4 * panel.Len}
	for first := 0; first < panel.Width; first += len(args.rows) {
		for r := range args.rows {
			args.rows[r] = &p.b.Row(min(column+first+r, p.b.Len-1))[step]
		}
		args.panel = &panel.Data[first]
		runTranspose(&args)
	}
}
