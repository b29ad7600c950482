// Package measure has what the labs share to take a figure, and to print it beside its target.
package measure

import (
	"cmp"
	"slices"
)

// Percentile returns the smallest value that p percent of values do not exceed.
func Percentile[T cmp.Ordered](values []T, p int) T {
	return slices.Sorted(slices.Values(values))[max((len(values)*p+99)/100, 1)-1]
}
