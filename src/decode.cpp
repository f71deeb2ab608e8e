// Checks parsed JSON against a schema. R/store-json.R describes the fields, and
// words what is wrong.
#include <Rcpp/Lightest>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace {

SEXP attribute_of(SEXP x, const char* name) {
  return Rf_getAttrib(x, Rf_install(name));
}

bool is_nil(SEXP x) { return Rf_isNull(x) == TRUE; }

bool is_text(SEXP x, std::string_view text) {
  return TYPEOF(x) == STRSXP && Rf_xlength(x) == 1 &&
         CHAR(STRING_ELT(x, 0)) == text;
}

// The first element of a list under this name, or else null.
SEXP element_named(SEXP list, std::string_view name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); ++i) {
    if (CHAR(STRING_ELT(names, i)) == name) return VECTOR_ELT(list, i);
  }
  return nullptr;
}

// `limits` are named by the keywords of JSON Schema.
bool is_within(double x, SEXP limits) {
  SEXP ends = Rf_getAttrib(limits, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(limits); ++i) {
    const std::string_view end = CHAR(STRING_ELT(ends, i));
    const double limit = REAL_RO(limits)[i];
    const bool is_least = end == "minimum" || end == "exclusiveMinimum";
    if (is_least ? x < limit : x > limit) return false;
    if (x == limit && end.substr(0, 9) == "exclusive") return false;
  }
  return !std::isinf(x);
}

class Decoder {
 public:
  Decoder(SEXP ranges, const Rcpp::Function& refuse)
      : ranges_(ranges), refuse_(refuse) {}

  Rcpp::RObject operator()(SEXP x, SEXP field) {
    if (is_nil(x)) {
      require(!is_nil(attribute_of(field, "optional")), "given", x, field);
      return {};
    }
    if (TYPEOF(field) == STRSXP) {
      Rcpp::RObject value = plain(x, field);
      check_allowed(value, field);
      return value;
    }
    SEXP item = attribute_of(field, "item");
    return is_nil(item) ? object(x, field) : array(x, item);
  }

 private:
  // The R function does not return.
  void require(bool holds, const char* fault, SEXP x, SEXP field) const {
    if (!holds) refuse_(fault, x, field, path_);
  }

  Rcpp::RObject inside(std::string step, SEXP x, SEXP field) {
    path_.push_back(std::move(step));
    Rcpp::RObject value = (*this)(x, field);
    path_.pop_back();
    return value;
  }

  R_xlen_t array_size(SEXP x) const {
    require(TYPEOF(x) == VECSXP && is_nil(Rf_getAttrib(x, R_NamesSymbol)),
            "values", x, R_NilValue);
    return Rf_xlength(x);
  }

  double number(SEXP x) const {
    if (is_text(x, "Inf")) return R_PosInf;
    if (is_text(x, "-Inf")) return R_NegInf;
    require(TYPEOF(x) == REALSXP || TYPEOF(x) == INTSXP, "number", x,
            R_NilValue);
    return Rf_asReal(x);
  }

  Rcpp::NumericVector numbers(SEXP list) const {
    Rcpp::NumericVector values(Rf_xlength(list));
    for (R_xlen_t i = 0; i < values.size(); ++i) {
      SEXP x = VECTOR_ELT(list, i);
      values[i] = is_nil(x) ? NA_REAL : number(x);
    }
    return values;
  }

  Rcpp::CharacterVector texts(SEXP x) const {
    require(TYPEOF(x) == VECSXP && Rf_xlength(x) > 0, "texts", x, R_NilValue);
    Rcpp::CharacterVector values(Rf_xlength(x));
    for (R_xlen_t i = 0; i < values.size(); ++i) {
      require(TYPEOF(VECTOR_ELT(x, i)) == STRSXP, "texts", x, R_NilValue);
      values[i] = Rf_asChar(VECTOR_ELT(x, i));
    }
    require(Rf_any_duplicated(values, FALSE) == 0, "texts", x, R_NilValue);
    return values;
  }

  SEXP plain(SEXP x, SEXP field) const {
    if (is_text(field, "number")) return Rf_ScalarReal(number(x));
    if (is_text(field, "texts")) return texts(x);
    if (is_text(field, "text")) {
      require(TYPEOF(x) == STRSXP, "text", x, field);
    } else if (is_text(field, "flag")) {
      require(TYPEOF(x) == LGLSXP, "flag", x, field);
    } else {
      array_size(x);
    }
    return is_text(field, "numbers") ? SEXP{numbers(x)} : x;
  }

  void check_allowed(SEXP x, SEXP field) const {
    if (SEXP choices = attribute_of(field, "choices"); !is_nil(choices)) {
      const Rcpp::IntegerVector places = Rf_match(choices, x, 0);
      require(std::count(places.begin(), places.end(), 0) == 0, "choices", x,
              field);
    }
    if (SEXP range = attribute_of(field, "range"); !is_nil(range)) {
      SEXP limits = element_named(ranges_, CHAR(STRING_ELT(range, 0)));
      for (const double value : Rcpp::NumericVector(x)) {
        require(is_within(value, limits), "range", x, field);
      }
    }
  }

  Rcpp::RObject array(SEXP x, SEXP item) {
    Rcpp::List values(array_size(x));
    for (R_xlen_t i = 0; i < values.size(); ++i) {
      values[i] = inside(std::to_string(i + 1), VECTOR_ELT(x, i), item);
    }
    return SEXP{values};
  }

  // Its keys come in the schema's order.
  Rcpp::RObject object(SEXP x, SEXP field) {
    require(TYPEOF(x) == VECSXP, "keys", x, field);
    SEXP known = Rf_getAttrib(field, R_NamesSymbol);
    std::vector<std::string> keys;
    for (R_xlen_t i = 0; i < Rf_xlength(known); ++i) {
      const char* key = CHAR(STRING_ELT(known, i));
      if (element_named(x, key) != nullptr) keys.emplace_back(key);
    }
    const auto size = static_cast<R_xlen_t>(keys.size());
    const bool may_lack = Rf_asLogical(attribute_of(field, "absent")) == TRUE;
    require(size == Rf_xlength(x) && (may_lack || size == Rf_xlength(known)),
            "keys", x, field);
    Rcpp::List values(size);
    R_xlen_t next = 0;
    for (const std::string& key : keys) {
      values[next++] =
          inside(key, element_named(x, key), element_named(field, key));
    }
    Rcpp::RObject result(values);
    if (!is_nil(attribute_of(field, "vector"))) result = numbers(values);
    if (size > 0) result.attr("names") = keys;
    return result;
  }

  SEXP ranges_;
  const Rcpp::Function& refuse_;
  std::vector<std::string> path_;
};

}  // namespace

// `refuse(fault, x, field, path)` signals an error.
// [[Rcpp::export(rng = false)]]
SEXP cpp_decode(SEXP x, SEXP field, SEXP ranges, const Rcpp::Function& refuse) {
  return Decoder(ranges, refuse)(x, field);
}
