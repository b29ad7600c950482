package check

var Check = verify
