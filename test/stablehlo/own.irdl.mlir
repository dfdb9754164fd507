// A user's own dialect of that name, which takes the place of the built-in one.
irdl.dialect @stablehlo {
  irdl.operation @own {}
}
