package value

import (
	"math"
	"math/big"
	"testing"

	"example.com/kge/graph"
	"example.com/kge/rdf"
)

func TestIntegerArithmeticAgreesWithBigNumbers(t *testing.T) {
	edges := []int64{0, 1, -1, 2, -2, 7, -7, 1 << 31, 1 << 32, -1 << 32, 3037000500, math.MaxInt64, math.MaxInt64 - 1, math.MinInt64, math.MinInt64 + 1}
	for _, a := range edges {
		for _, b := range edges {
			x, y := big.NewInt(a), big.NewInt(b)
			want := map[Operator]*big.Int{Add: new(big.Int).Add(x, y), Subtract: new(big.Int).Sub(x, y), Multiply: new(big.Int).Mul(x, y)}
			if b != 0 {
				quotient := new(big.Rat).SetFrac(x, y)
				want[Div] = new(big.Int).Div(quotient.Num(), quotient.Denom())
				want[Mod] = new(big.Int).Sub(x, new(big.Int).Mul(want[Div], y))
			}
			for op, exact := range want {
				if got, err := op.Apply(Int(a), Int(b)); exact.IsInt64() != (err == nil) || err == nil && got.String() != exact.String() {
					t.Errorf("operator %d on %d and %d gives %v, %v; want %v", op, a, b, got, err, exact)
				}
			}
		}
	}
}

func TestWhichLiteralsAreOneValue(t *testing.T) {
	groups := [][][2]string{
		{{"1", "integer"}, {"+01", "byte"}, {"1.00", "decimal"}, {"1", "unsignedLong"}},
		{{"1", "double"}, {"10E-1", "double"}},
		{{"1", "float"}},
		{{"0", "float"}},
		{{"-0", "float"}},
		{{".5", "decimal"}, {"0.50", "decimal"}},
		{{"18446744073709551615", "unsignedLong"}, {"18446744073709551615.0", "decimal"}},
		{{"1", "boolean"}, {"true", "boolean"}},
		{{"a", "token"}, {"a", "string"}, {"a", "NCName"}},
		{{"a", "anyURI"}},
		{{"0aff", "hexBinary"}, {"0AFF", "hexBinary"}},
		{{"2020-01-01T01:00:00+01:00", "dateTime"}, {"2020-01-01T00:00:00.0Z", "dateTimeStamp"}},
		{{"2020-01-01T00:00:00", "dateTime"}},
	}
	illTyped := [][2]string{{"1.0", "integer"}, {"128", "byte"}, {"0", "positiveInteger"}, {"0x1", "double"}, {"T", "boolean"}, {"a b", "Name"}, {"2021-02-29", "date"}}
	terms := graph.NewDict()
	intern := func(l [2]string) graph.ID {
		return terms.Intern(graph.Literal, graph.LiteralParts{Lexical: l[0], Datatype: rdf.XSD + l[1]}.Text())
	}
	groupOf := map[graph.ID]int{}
	for i, group := range groups {
		for _, l := range group {
			groupOf[intern(l)] = i
		}
	}
	for _, l := range illTyped {
		intern(l)
	}
	table := NewTable(terms)
	for a, i := range groupOf {
		for b, j := range groupOf {
			if table.Canonical(a) == table.Canonical(b) != (i == j) || table.Differ(a, b) != (i != j) {
				t.Errorf("%s and %s are taken wrongly", terms.Text(a), terms.Text(b))
			}
		}
	}
	if len(table.IllTyped) != len(illTyped) {
		t.Errorf("%d literals are ill-typed, want %d", len(table.IllTyped), len(illTyped))
	}
}
