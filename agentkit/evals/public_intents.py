"""How the labels of two public data sets map to triage's five intents.

BANKING77: Casanueva et al., 2020, CC BY 4.0. CLINC150: Larson et al., 2019, CC BY 3.0.
agentkit does not include their rows. Only ten of CLINC150's intents and its out-of-scope label
are mapped. The data sets have no risk labels, so only their fraud rows count as high risk.
"""

_LABELS = {
    "card": """activate_my_card apple_pay_or_google_pay atm_support card_about_to_expire
        card_acceptance card_arrival card_delivery_estimate card_linking card_not_working
        card_swallowed change_pin contactless_not_working declined_card_payment
        declined_cash_withdrawal disposable_card_limits get_disposable_virtual_card
        get_physical_card getting_spare_card getting_virtual_card order_physical_card pin_blocked
        virtual_card_not_working visa_or_mastercard
        card_declined damaged_card""",
    "payment": """refund_not_showing_up automatic_top_up balance_not_updated_after_bank_transfer
        balance_not_updated_after_cheque_or_cash_deposit beneficiary_not_allowed cancel_transfer
        card_payment_fee_charged card_payment_wrong_exchange_rate cash_withdrawal_charge
        declined_transfer exchange_charge exchange_rate exchange_via_app extra_charge_on_statement
        failed_transfer fiat_currency_support pending_card_payment pending_cash_withdrawal
        pending_top_up pending_transfer receiving_money request_refund reverted_card_payment?
        supported_cards_and_currencies top_up_by_bank_transfer_charge top_up_by_card_charge
        top_up_by_cash_or_cheque top_up_failed top_up_limits top_up_reverted topping_up_by_card
        transaction_charged_twice transfer_fee_charged transfer_into_account
        transfer_not_received_by_recipient transfer_timing verify_top_up
        wrong_amount_of_cash_received wrong_exchange_rate_for_cash_withdrawal
        bill_due pay_bill""",
    "account": """age_limit country_support edit_personal_details passcode_forgotten
        terminate_account unable_to_verify_identity verify_my_identity verify_source_of_funds
        why_verify_identity
        account_blocked""",
    "fraud": """card_payment_not_recognised cash_withdrawal_not_recognised compromised_card
        direct_debit_payment_not_recognised lost_or_stolen_card lost_or_stolen_phone
        report_fraud report_lost_card""",
    "other": "cancel_reservation oos order order_status",
}
INTENT_OF = {label: intent for intent, labels in _LABELS.items() for label in labels.split()}
