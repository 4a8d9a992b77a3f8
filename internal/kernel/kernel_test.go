package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func using(set InstructionSet, work func()) {
	defer func(before InstructionSet) { active = before }(active)
	active = set
	work()
}

// source makes random operands, and keeps all their memory, gaps and all, for comparison.
type source struct {
	*rand.Rand
	rows, width int
	memory      [][]float32
}

func newSource(seed uint64) *source {
	random := rand.New(rand.NewPCG(seed, 1))
	return &source{Rand: random, rows: 1 + random.IntN(20), width: Lanes * (1 + random.IntN(10))}
}

func (s *source) floats(count int) []float32 {
	guarded := make([]float32, count+2*Lanes)
	for i := range guarded {
		if s.IntN(20) > 0 { // exact zeros reach the kinks
			guarded[i] = float32(s.NormFloat64())
		}
	}
	s.memory = append(s.memory, guarded)
	return guarded[Lanes : Lanes+count]
}

func (s *source) plain(count, width int) Rows {
	stride := width + s.IntN(2)*Lanes
	return Rows{Data: s.floats(count * stride), Len: count, Width: width, Stride: stride}
}

// shaped returns distinct rows, half of the time through an index.
func (s *source) shaped(count, width int) Rows {
	if s.IntN(2) == 0 {
		return s.plain(count, width)
	}
	var index []uint32
	for _, row := range s.Perm(count + 3)[:count] {
		index = append(index, uint32(row))
	}
	return s.plain(count+3, width).Pick(index)
}

func (s *source) operand() Rows { return s.shaped(s.rows, s.width) }

func (s *source) mapped(rows Rows, change func(float32) float32) Rows {
	for i, x := range rows.Data {
		rows.Data[i] = change(x)
	}
	return rows
}

// scores holds some of the -Inf that marks an unused negative.
func (s *source) scores() Rows {
	return s.mapped(s.operand(), func(x float32) float32 {
		if x > 1.5 {
			return float32(math.Inf(-1))
		}
		return -12 * abs(x)
	})
}

func (s *source) factors() []float32 { return s.floats([]int{1, s.rows}[s.IntN(2)]) }

func (s *source) pairs(first, second func() float32) (values []float32) {
	for range s.rows {
		values = append(values, first(), second())
	}
	return values
}

func (s *source) sign() float32 { return float32(1 - 2*s.IntN(2)) }

func cases() map[string]func(s *source) {
	all := map[string]func(s *source){
		"Copy":       func(s *source) { Copy(s.operand(), s.operand()) },
		"Scale":      func(s *source) { Scale(s.operand(), s.operand(), s.factors()) },
		"AddScaled":  func(s *source) { AddScaled(s.operand(), s.operand(), s.operand(), s.factors()) },
		"Accumulate": func(s *source) { Accumulate(s.operand(), s.operand(), s.factors()) },
		"Add to one": func(s *source) { Add(Repeat(s.floats(s.width), s.rows), s.operand()) },
		"AddProduct": func(s *source) { AddProduct(s.operand(), s.operand(), s.operand(), s.operand()) },
		"AddComplexProduct": func(s *source) {
			AddComplexProduct(s.operand(), s.operand(), s.operand(), s.operand(), s.pairs(s.sign, s.sign))
		},
		"UnitModuli":  func(s *source) { UnitModuli(s.operand()) },
		"Normalize":   func(s *source) { Normalize(s.operand()) },
		"NegatedRoot": func(s *source) { NegatedRoot(s.operand()) },
		"ThroughRoot": func(s *source) { ThroughRoot(s.operand(), s.operand()) },
		"Max":         func(s *source) { Max(s.floats(s.rows), s.scores()) },
		"Hinge":       func(s *source) { Hinge(s.floats(2*s.rows), s.scores(), s.floats(s.rows)) },
		"Exp":         func(s *source) { Exp(s.floats(s.rows), s.operand(), s.scores(), s.pairs(s.Float32, s.Float32)) },
		"Softplus": func(s *source) {
			shift := func() float32 { return 20 * s.Float32() }
			Softplus(s.floats(s.rows), s.scores(), s.mapped(s.operand(), abs), s.pairs(shift, s.Float32))
		},
		"Adagrad": func(s *source) { Adagrad(s.operand(), s.operand(), s.mapped(s.operand(), abs), 0.1, 1e-8) },
		"Adam": func(s *source) {
			Adam(s.operand(), s.operand(), s.mapped(s.shaped(s.rows, 2*s.width), abs), 0.1, 1e-3, 0.9, 0.999)
		},
		"AddCubeSlope": func(s *source) { AddCubeSlope(s.operand(), s.operand(), 0.3, s.IntN(2) == 0) },
		"Product": func(s *source) {
			depth := 1 + s.IntN(300)
			new(Multiplier).Product(s.operand(), s.shaped(s.rows, depth), s.shaped(depth, s.width))
		},
		"Multiplier.AddProduct": func(s *source) {
			depth := 1 + s.IntN(300)
			new(Multiplier).AddProduct(s.operand(), s.shaped(s.rows, depth), s.shaped(depth, s.width))
		},
		"AddTransposedProduct": func(s *source) {
			depth := 1 + s.IntN(300)
			new(Multiplier).AddTransposedProduct(s.operand(), s.plain(depth, s.rows), s.shaped(depth, s.width))
		},
	}
	for metric, name := range []string{"Dot", "L1", "SquaredL2", "Modulus"} {
		metric := Metric(metric)
		all[name+".Pairs"] = func(s *source) { metric.Pairs(s.floats(s.rows), s.operand(), s.operand()) }
		if metric == L1 || metric == SquaredL2 {
			all[name+".TranslatedPairs"] = func(s *source) {
				metric.TranslatedPairs(s.floats(2*s.rows), s.operand(), s.operand(), s.operand(), s.operand(), s.factors())
			}
		}
		all[name+".Slopes"] = func(s *source) {
			metric.Slopes(s.operand(), s.operand(), s.operand(), s.operand(), s.factors())
		}
		all[name+".AllPairs"] = func(s *source) {
			b := s.shaped(1+s.IntN(150), s.width)
			dst := s.shaped(s.rows, Pad(b.Len))
			new(Multiplier).AllPairs(metric, dst, s.operand(), b)
			for i := range dst.Len {
				clear(dst.Row(i)[b.Len:])
			}
		}
	}
	return all
}

func TestAssemblyAgreesWithPlainGo(t *testing.T) {
	if len(supported()) == 1 {
		t.Skip("this build has no assembly")
	}
	for name, work := range cases() {
		t.Run(name, func(t *testing.T) {
			tolerance, sameBits := 3e-5, true
			if name == "Modulus.Slopes" { // the one kernel that uses the processor's own estimates
				tolerance, sameBits = 2e-3, false
			}
			for seed := range uint64(40) {
				results := map[InstructionSet][]float32{}
				for _, set := range supported() {
					s := newSource(seed)
					using(set, func() { work(s) })
					results[set] = slices.Concat(s.memory...)
					for i, want := range results[Plain] {
						got := results[set][i]
						if got != want && !(float64(abs(got-want)) <= tolerance*float64(1+abs(want))) {
							t.Fatalf("seed %d, %s: float %d is %g, want %g", seed, set, i, got, want)
						}
					}
				}
				if wide, ok := results[AVX512]; ok && sameBits && !slices.Equal(wide, results[AVX2]) {
					t.Fatalf("seed %d: AVX2 and AVX-512 round differently", seed)
				}
			}
		})
	}
}

func TestBand(t *testing.T) {
	for seed := range uint64(30) {
		s := newSource(seed)
		values := s.floats(1 + s.IntN(9000))
		values[s.IntN(len(values))] = float32(math.NaN())
		var want []uint32
		wantAbove := 0
		for i, x := range values {
			if x > 0.25 {
				wantAbove++
			} else if x >= 0 || x != x {
				want = append(want, uint32(i))
			}
		}
		for _, set := range supported() {
			using(set, func() {
				if got, above := Band(nil, values, 0, 0.25); above != wantAbove || !slices.Equal(got, want) {
					t.Fatalf("seed %d, %s: %d above and %d within, want %d and %d", seed, set, above, len(got), wantAbove, len(want))
				}
			})
		}
	}
}

func TestCodesKeepTheirBound(t *testing.T) {
	for _, set := range supported() {
		for seed := range uint64(40) {
			s := newSource(seed)
			candidates, dimensions := s.shaped(1+s.IntN(100), s.width), s.width-s.IntN(Lanes)
			queries := s.mapped(s.operand(), func(x float32) float32 { return 2 * x }) // partly out of range
			for _, rows := range []Rows{candidates, queries} {
				for i := range rows.Len {
					clear(rows.Row(i)[dimensions:])
				}
			}
			estimates, slacks := NewRows(queries.Len, CodedWidth(candidates.Len)), make([]float32, queries.Len)
			using(set, func() {
				var codes Codes
				codes.Load(candidates, dimensions)
				codes.Estimate(estimates, slacks, queries)
			})
			for i, slack := range slacks {
				if slack > 0.04*float32(dimensions) {
					t.Fatalf("%s, seed %d: a slack of %g screens nothing", set, seed, slack)
				}
				for j := range candidates.Len {
					exact := L1.score(queries.Row(i), candidates.Row(j))
					if got := estimates.Row(i)[j]; !(abs(got-exact) <= slack+2e-6*abs(exact)) {
						t.Fatalf("%s, seed %d: estimate %g of %g is past the slack %g", set, seed, got, exact, slack)
					}
				}
			}
		}
	}
}

func BenchmarkAllPairs(b *testing.B) {
	const size = 256
	s := newSource(1)
	dst, left, right := NewRows(size, size), NewRows(size, size), NewRows(size, size)
	copy(left.Data, s.floats(size*size))
	copy(right.Data, s.floats(size*size))
	for _, set := range supported() {
		for metric, name := range []string{"Dot", "L1", "SquaredL2", "Modulus"} {
			b.Run(fmt.Sprint(set, "/", name), func(b *testing.B) {
				var m Multiplier
				using(set, func() {
					for b.Loop() {
						m.AllPairs(Metric(metric), dst, left, right)
					}
				})
				b.ReportMetric(2*size*size*size*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
			})
		}
	}
}
