package value

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/xml"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"example.com/kge/graph"
	"example.com/kge/internal/xmlname"
	"example.com/kge/rdf"
)

// space is a set of values that shares none with any other.
type space uint8

const (
	unknown space = iota // a resource, or a literal whose datatype kge does not know
	illTyped
	decimals
	doubles
	floats
	texts
	taggedTexts
	booleans
	instants
	localTimes
	dates
	hexData
	base64Data
	uris
	xmlData
)

// value is what a literal means. Two literals mean the same if their spaces and keys are equal.
type value struct {
	space  space
	key    string // in a space of numbers, times or texts, keys are unused or sort as the values do
	number Number
}

func (v value) isNumber() bool { return decimals <= v.space && v.space <= floats }

// datatype is a part of a space.
type datatype struct {
	space space
	holds func(value) bool // nil for the whole space
}

func integers(low int64, high uint64) datatype {
	return datatype{decimals, func(v value) bool {
		n := v.number
		if n.ratio != nil {
			return n.ratio.IsInt() && n.ratio.Num().IsUint64() && n.ratio.Num().Uint64() <= high
		}
		return low <= n.whole && (n.whole < 0 || uint64(n.whole) <= high)
	}}
}

func signedIntegers(lowSign, highSign int) datatype {
	return datatype{decimals, func(v value) bool {
		sign, _ := v.number.Compare(Int(0))
		return (v.number.ratio == nil || v.number.ratio.IsInt()) && lowSign <= sign && sign <= highSign
	}}
}

func textsWhere(holds func(string) bool) datatype {
	return datatype{texts, func(v value) bool { return holds(v.key) }}
}

func isLanguage(s string) bool {
	for part := range strings.SplitSeq(strings.ToLower(s), "-") {
		if part == "" || len(part) > 8 || strings.Trim(part, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
			return false
		}
	}
	return s[0] > '9'
}

// datatypeOf knows the datatypes of OWL 2 RL, and xsd:date.
func datatypeOf(iri string) datatype {
	switch iri {
	case rdf.RDF + "XMLLiteral":
		return datatype{space: xmlData}
	case rdf.RDF + "langString":
		return datatype{space: taggedTexts}
	}
	local, ok := strings.CutPrefix(iri, rdf.XSD)
	if !ok {
		return datatype{}
	}
	switch local {
	case "decimal":
		return datatype{space: decimals}
	case "integer":
		return signedIntegers(-1, 1)
	case "nonNegativeInteger":
		return signedIntegers(0, 1)
	case "positiveInteger":
		return signedIntegers(1, 1)
	case "nonPositiveInteger":
		return signedIntegers(-1, 0)
	case "negativeInteger":
		return signedIntegers(-1, -1)
	case "long":
		return integers(math.MinInt64, math.MaxInt64)
	case "int":
		return integers(math.MinInt32, math.MaxInt32)
	case "short":
		return integers(math.MinInt16, math.MaxInt16)
	case "byte":
		return integers(math.MinInt8, math.MaxInt8)
	case "unsignedLong":
		return integers(0, math.MaxUint64)
	case "unsignedInt":
		return integers(0, math.MaxUint32)
	case "unsignedShort":
		return integers(0, math.MaxUint16)
	case "unsignedByte":
		return integers(0, math.MaxUint8)
	case "double":
		return datatype{space: doubles}
	case "float":
		return datatype{space: floats}
	case "string":
		return datatype{space: texts}
	case "normalizedString":
		return textsWhere(func(s string) bool { return !strings.ContainsAny(s, "\t\r\n") })
	case "token":
		return textsWhere(func(s string) bool { return strings.Join(strings.Fields(s), " ") == s })
	case "language":
		return textsWhere(isLanguage)
	case "NMTOKEN":
		return textsWhere(xmlname.IsToken)
	case "Name":
		return textsWhere(xmlname.IsName)
	case "NCName":
		return textsWhere(xmlname.IsLocal)
	case "boolean":
		return datatype{space: booleans}
	case "dateTime", "dateTimeStamp":
		return datatype{space: instants}
	case "date":
		return datatype{space: dates}
	case "hexBinary":
		return datatype{space: hexData}
	case "base64Binary":
		return datatype{space: base64Data}
	case "anyURI":
		return datatype{space: uris}
	}
	return datatype{}
}

// parse returns what a literal means.
func parse(l graph.LiteralParts) value {
	if l.Language != "" {
		return value{space: taggedTexts, key: l.Lexical + "\x00" + l.Language}
	} else if l.Datatype == "" {
		return value{space: texts, key: l.Lexical}
	}
	d := datatypeOf(l.Datatype)
	v, ok := value{space: d.space, key: l.Lexical}, true
	switch d.space {
	case decimals:
		if len(l.Lexical) > maxDigits {
			return value{}
		}
		v.number, ok = parseDecimal(l.Lexical)
		ok = ok && (d.holds == nil || !strings.Contains(l.Lexical, "."))
	case doubles:
		v.number, ok = parseFloat(l.Lexical, 64)
	case floats:
		v.number, ok = parseFloat(l.Lexical, 32)
	case taggedTexts:
		ok = false
	case booleans:
		truth, err := strconv.ParseBool(l.Lexical)
		v.key = strconv.FormatBool(truth)
		ok = err == nil && (v.key == l.Lexical || l.Lexical == "0" || l.Lexical == "1")
	case instants:
		v = parseTime(l.Lexical, "2006-01-02T15:04:05.999999999", instants, localTimes)
		ok = v.space != localTimes || l.Datatype == rdf.XSD+"dateTime"
	case dates:
		v = parseTime(l.Lexical, time.DateOnly, dates, dates)
	case hexData:
		data, err := hex.DecodeString(l.Lexical)
		v.key, ok = string(data), err == nil
	case base64Data:
		data, err := base64.StdEncoding.DecodeString(strings.ReplaceAll(l.Lexical, " ", ""))
		v.key, ok = string(data), err == nil
	case xmlData:
		ok = isXML(l.Lexical)
	}
	if !ok || d.holds != nil && !d.holds(v) {
		return value{space: illTyped}
	}
	return v
}

// parseTime reads a time with or without a zone. Years beyond 0000 to 9999 and the hour 24 are legal,
// but are left without a value.
func parseTime(text, layout string, zoned, local space) value {
	if t, err := time.Parse(layout+"Z07:00", text); err == nil {
		return value{space: zoned, key: t.UTC().Format("2006-01-02T15:04:05.000000000Z")}
	}
	if t, err := time.Parse(layout, text); err == nil {
		return value{space: local, key: t.Format("2006-01-02T15:04:05.000000000")}
	}
	if dash := strings.IndexByte(text, '-'); dash == 0 || dash > 4 || strings.Contains(text, "T24:00:00") {
		return value{}
	}
	return value{space: illTyped}
}

// startOfPeriod returns the first instant of a year or a month, which orders it, and no value for any other literal.
func startOfPeriod(l graph.LiteralParts) value {
	switch l.Datatype {
	case rdf.XSD + "gYear":
		return parseTime(l.Lexical, "2006", instants, instants)
	case rdf.XSD + "gYearMonth":
		return parseTime(l.Lexical, "2006-01", instants, instants)
	}
	return value{}
}

func isXML(text string) bool {
	decoder := xml.NewDecoder(strings.NewReader("<x>" + text + "</x>"))
	for {
		if _, err := decoder.Token(); err != nil {
			return err == io.EOF
		}
	}
}
