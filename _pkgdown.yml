template:
  bootstrap: 5

reference:
  - title: Summarise scores
    contents:
      - roc_hull
      - as_roc_hull
      - combine_hulls
      - confusion
      - tidy.isoroc_hull
      - confint.isoroc_hull
      - autoplot.isoroc_hull
      - isoroc_set
      - isoroc_labels
      - event_by
  - title: Design a rule
    contents:
      - rule_reliable
      - rule_cutoff
      - targets
      - rule_min_cost
      - isoroc_row_costs
      - rule_max_abstention
      - rule_chow
      - rule_manual
  - title: Many classes, and cascades
    contents:
      - rule_selective
      - tidy.isoroc_selective_rule
      - risk_coverage
      - rule_cascade
      - chain_rules
      - tidy.isoroc_cascade_rule
  - title: Choose targets and plan a study
    contents:
      - tradeoff_curve
      - pick_rule
      - certifiable
      - cases_needed
      - cost_surface
  - title: Choose which cases to label
    contents:
      - label_plan
      - next_cases
  - title: Understand a rule
    contents:
      - tidy.isoroc_rule
      - autoplot.isoroc_rule
      - isoroc_plots
      - geom_isometric
      - abstention_curve
      - dominance
      - tidy.isoroc_multiclass_rule
  - title: Apply, check and hand on a rule
    contents:
      - predict.isoroc_rule
      - round_rule
      - assess
      - compare_rules
      - bootstrap_rule
      - bootstrap_classifier
      - monitor
      - cross_validate
      - render_report
      - set_words
      - as_sql
      - write_rule
  - title: Compare classifiers by cost
    contents:
      - cost_curve
      - tidy.isoroc_cost_curve
      - autoplot.isoroc_cost_curve
      - probability_cost
      - net_benefit
      - average_curves
      - cost_band
      - tidy.isoroc_cost_band
      - paired_confusion
  - title: From features to a rule
    contents:
      - fit_classifier
      - fit_knn
      - share_answered
