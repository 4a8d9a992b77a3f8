package value

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

// Faults of arithmetic.
var (
	ErrOverflow       = errors.New("overflow: the result does not fit in 64 bits")
	ErrDivisionByZero = errors.New("division by zero")
)

// places is the number of decimal places to which a computed decimal is rounded.
const places = 18

// Number is an exact integer or decimal, or a floating-point number. The zero value is 0.
type Number struct {
	whole   int64    // the value, if it is exact and ratio is nil
	ratio   *big.Rat // an exact value that is no int64
	near    float64  // the value if inexact, or the float nearest to ratio
	inexact bool
}

// Int returns an integer as a number.
func Int(i int64) Number { return Number{whole: i} }

func float(f float64) Number { return Number{near: f, inexact: true} }

func exact(r *big.Rat) Number {
	if r.IsInt() && r.Num().IsInt64() {
		return Int(r.Num().Int64())
	}
	near, _ := r.Float64()
	return Number{ratio: r, near: near}
}

func (n Number) isInt64() bool { return n.ratio == nil && !n.inexact }

func (n Number) float() float64 {
	if n.isInt64() {
		return float64(n.whole)
	}
	return n.near
}

func (n Number) rat() *big.Rat {
	if n.ratio != nil {
		return n.ratio
	}
	return new(big.Rat).SetInt64(n.whole)
}

// Compare orders two numbers. A NaN has no order.
func (n Number) Compare(m Number) (order int, ordered bool) {
	if n.isInt64() && m.isInt64() {
		return cmp.Compare(n.whole, m.whole), true
	}
	x, y := n.float(), m.float()
	if x != y || n.inexact || m.inexact {
		return cmp.Compare(x, y), !math.IsNaN(x) && !math.IsNaN(y)
	}
	return n.rat().Cmp(m.rat()), true
}

// String returns the shortest spelling of the number. Only a floating-point one has an exponent.
func (n Number) String() string { return string(n.appendText(nil)) }

func (n Number) appendText(to []byte) []byte {
	switch {
	case n.inexact:
		return strconv.AppendFloat(to, n.near, 'e', -1, 64)
	case n.ratio != nil:
		digits, _ := n.ratio.FloatPrec()
		return append(to, n.ratio.FloatString(digits)...)
	}
	return strconv.AppendInt(to, n.whole, 10)
}

// Operator is an operation on two numbers.
type Operator uint8

// The operators. Div rounds down, and Mod is what Div leaves over.
const (
	Add Operator = iota
	Subtract
	Multiply
	Divide
	Div
	Mod
)

// Apply computes a op b. The result is exact unless an operand is not, or it needs over 18 decimal places.
func (op Operator) Apply(a, b Number) (Number, error) {
	switch {
	case op >= Divide && b.ratio == nil && b.float() == 0:
		return Number{}, ErrDivisionByZero
	case a.inexact || b.inexact:
		return op.onFloats(a.float(), b.float())
	case a.isInt64() && b.isInt64() && (op != Divide || a.whole%b.whole == 0):
		return op.onIntegers(a.whole, b.whole)
	}
	return op.onRatios(a.rat(), b.rat())
}

func (op Operator) onIntegers(a, b int64) (Number, error) {
	var result int64
	var overflow bool
	switch op {
	case Add:
		result = a + b
		overflow = (result > a) != (b > 0)
	case Subtract:
		result = a - b
		overflow = (result < a) != (b > 0)
	case Multiply:
		high, _ := bits.Mul64(uint64(a), uint64(b))
		result = a * b
		overflow = int64(high)-a>>63&b-b>>63&a != result>>63
	default:
		quotient, rest := a/b, a%b
		if rest != 0 && (rest < 0) != (b < 0) {
			quotient, rest = quotient-1, rest+b
		}
		if op == Mod {
			return Int(rest), nil
		}
		result, overflow = quotient, a == math.MinInt64 && b == -1
	}
	if overflow {
		return Number{}, ErrOverflow
	}
	return Int(result), nil
}

func (op Operator) onRatios(a, b *big.Rat) (Number, error) {
	result := new(big.Rat)
	switch op {
	case Add:
		result.Add(a, b)
	case Subtract:
		result.Sub(a, b)
	case Multiply:
		result.Mul(a, b)
	default:
		if result.Quo(a, b); op != Divide {
			result.SetInt(new(big.Int).Div(result.Num(), result.Denom()))
		}
		if op == Mod {
			result.Sub(a, result.Mul(result, b))
		}
	}
	if digits, finite := result.FloatPrec(); !finite || digits > places {
		result.SetString(result.FloatString(places))
	}
	n := exact(result)
	if n.ratio != nil && math.Abs(n.near) >= 1<<63 {
		return Number{}, ErrOverflow
	}
	return n, nil
}

func (op Operator) onFloats(a, b float64) (Number, error) {
	result := [...]float64{a + b, a - b, a * b, a / b, math.Floor(a / b), a - float64(b*math.Floor(a/b))}[op]
	if math.IsInf(result, 0) || math.IsNaN(result) {
		return Number{}, ErrOverflow
	}
	return float(result), nil
}

// maxDigits bounds the numerals that count as numbers, as reading one takes quadratic time.
const maxDigits = 4000

// isDecimal reports whether text is digits, with a sign and a point at most.
func isDecimal(text string) bool {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		text = text[1:]
	}
	points := 0
	for i := range len(text) {
		if text[i] == '.' {
			points++
		} else if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return points <= 1 && len(text) > points
}

func parseDecimal(text string) (Number, bool) {
	if len(text) > maxDigits || !isDecimal(text) {
		return Number{}, false
	}
	if !strings.Contains(text, ".") {
		if i, err := strconv.ParseInt(text, 10, 64); err == nil {
			return Int(i), true
		}
	}
	r, ok := new(big.Rat).SetString(text)
	if !ok {
		return Number{}, false
	}
	return exact(r), true
}

func parseFloat(text string, size int) (Number, bool) {
	mantissa, _, _ := strings.Cut(strings.ToLower(text), "e")
	if !isDecimal(mantissa) && text != "NaN" && strings.TrimLeft(text, "+-") != "INF" {
		return Number{}, false
	}
	f, err := strconv.ParseFloat(text, size)
	return float(f), err == nil || errors.Is(err, strconv.ErrRange)
}
